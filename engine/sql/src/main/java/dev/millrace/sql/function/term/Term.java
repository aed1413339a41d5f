package dev.millrace.sql.function.term;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An expression in terms of Java: calls of static methods, and the few forms that evaluate their
 * operands lazily. Equal terms are computed once for a row. {@link Terms} makes them.
 */
public final class Term {
  /** What a term does with its operands. */
  public enum Form {
    /** Reads the input column whose number is the detail. */
    COLUMN,
    /** The detail, which may be null. */
    CONSTANT,
    /** The operator's watermark, or null before the first. */
    WATERMARK,
    /**
     * Calls the method that is the detail. A null operand makes the result null without a call,
     * unless its parameter is an {@code Object}.
     */
    CALL,
    /** Conditions and results in turn, then the result if none holds. */
    CHOICE,
    AND,
    OR,
    COALESCE,
    IS_NULL,
    /** The second operand, or null if it fails. A failure of the first, which it uses, stands. */
    TRY,
    /** An array of the operands, nulls included, which is used again for the next row. */
    ARRAY,
    /** A Java cast between reference types. */
    NARROW
  }

  private final Form form;
  private final Class<?> type;
  private final List<Term> operands;
  private final @Nullable Object detail;
  private final @Nullable Object identity;
  private final boolean constant;
  private final int hash;

  /**
   * @param identity set for a call whose result changes by itself; it is never folded, and equals
   *     only calls with an equal identity
   */
  Term(
      Form form,
      Class<?> type,
      List<Term> operands,
      @Nullable Object detail,
      @Nullable Object identity) {
    this.form = form;
    this.type = type;
    this.operands = List.copyOf(operands);
    this.detail = detail;
    this.identity = identity;
    this.constant =
        form != Form.COLUMN
            && form != Form.WATERMARK
            && identity == null
            && operands.stream().allMatch(Term::isFixed);
    this.hash = Objects.hash(form, type, operands, detail, identity);
  }

  public Form form() {
    return form;
  }

  /** The Java class of its values. Primitives can be null too, by a flag beside them. */
  public Class<?> type() {
    return type;
  }

  public List<Term> operands() {
    return operands;
  }

  public Term operand(int index) {
    return operands.get(index);
  }

  /** A CONSTANT's value. */
  public @Nullable Object value() {
    return detail;
  }

  /** A COLUMN's number. */
  public int column() {
    return (Integer) Objects.requireNonNull(detail);
  }

  /** A CALL's method. */
  public Method method() {
    return (Method) Objects.requireNonNull(detail);
  }

  public boolean isConstant() {
    return form == Form.CONSTANT;
  }

  public boolean isNullConstant() {
    return form == Form.CONSTANT && detail == null;
  }

  /** Whether it gives the same value, or the same failure, for every row. */
  boolean isFixed() {
    return constant;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Term that
            && hash == that.hash
            && form == that.form
            && type == that.type
            && Objects.equals(detail, that.detail)
            && Objects.equals(identity, that.identity)
            && operands.equals(that.operands));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
