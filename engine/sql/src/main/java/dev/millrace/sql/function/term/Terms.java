package dev.millrace.sql.function.term;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Layout;
import dev.millrace.sql.function.body.Boxes;
import dev.millrace.sql.function.body.Text;
import dev.millrace.sql.function.body.ValueException;
import dev.millrace.sql.function.term.Term.Form;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes terms, and computes at once those that do not depend on the row. */
public final class Terms {
  private Terms() {}

  /** The Java class in which expressions hold the values of a type. */
  public static Class<?> javaClass(DataType type) {
    boolean compact = type.layout() == Layout.LONG;
    return switch (type.kind()) {
      case BOOLEAN -> boolean.class;
      case FLOAT, DOUBLE -> double.class;
      case CHAR, VARCHAR, BINARY, VARBINARY -> Text.class;
      case DECIMAL -> compact ? long.class : BigDecimal.class;
      case TIMESTAMP, TIMESTAMP_LTZ -> compact ? long.class : Instant.class;
      case ARRAY, ROW -> List.class;
      case MAP, MULTISET -> Map.class;
      default -> long.class;
    };
  }

  public static Term column(int index, Class<?> type) {
    return new Term(Form.COLUMN, type, List.of(), index, null);
  }

  public static Term watermark() {
    return new Term(Form.WATERMARK, long.class, List.of(), null, null);
  }

  /** A value that every thread may share. Numbers and booleans become primitives. */
  public static Term constant(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      return constant(((Number) value).longValue(), long.class);
    } else if (value instanceof Double) {
      return constant(value, double.class);
    } else if (value instanceof Enum<?> option) {
      return constant(value, option.getDeclaringClass());
    }
    return constant(value, value instanceof Boolean ? boolean.class : value.getClass());
  }

  public static Term constant(@Nullable Object value, Class<?> type) {
    return new Term(Form.CONSTANT, type, List.of(), value, null);
  }

  public static Term nullOf(Class<?> type) {
    return constant(null, type);
  }

  /**
   * Calls the public static method of that name which suits the arguments. An argument is a term,
   * or a value for {@link #constant}.
   */
  public static Term call(Class<?> owner, String name, Object... arguments) {
    return call(null, owner, name, arguments);
  }

  private static Term call(
      @Nullable Object identity, Class<?> owner, String name, Object... arguments) {
    List<Term> given = Arrays.stream(arguments).map(Terms::term).toList();
    Method method = Methods.find(owner, name, given);
    Class<?>[] parameters = method.getParameterTypes();
    List<Term> operands = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      Term operand = adapt(given.get(i), parameters[i]);
      if (operand.isNullConstant() && parameters[i] != Object.class) {
        return nullOf(method.getReturnType());
      }
      operands.add(operand);
    }
    return fold(new Term(Form.CALL, method.getReturnType(), operands, method, identity));
  }

  /** A call that is made for each row. Calls with equal identities share one result for the row. */
  public static Term varying(Object identity, Class<?> owner, String name, Object... arguments) {
    return call(identity, owner, name, arguments);
  }

  /** A call that parses a pattern or format. A constant one that is wrong fails now. */
  public static Term prepare(Class<?> owner, String name, Object... arguments) {
    Term prepared = call(owner, name, arguments);
    return prepared.isFixed()
        ? constant(Interpreter.evaluate(prepared, null), prepared.type())
        : prepared;
  }

  /** Conditions and results in turn, then the result if none holds. */
  public static Term choice(List<Term> operands) {
    List<Term> kept = new ArrayList<>();
    Term otherwise = operands.get(operands.size() - 1);
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      Term condition = operands.get(i);
      if (!condition.isConstant()) {
        kept.addAll(operands.subList(i, i + 2));
      } else if (condition.value() instanceof Boolean holds && holds) {
        otherwise = operands.get(i + 1);
        break;
      }
    }
    kept.add(otherwise);
    return kept.size() == 1 ? otherwise : lazy(Form.CHOICE, otherwise.type(), kept);
  }

  public static Term choice(Term condition, Term then, Term otherwise) {
    return choice(List.of(condition, then, otherwise));
  }

  public static Term and(List<Term> operands) {
    return operands.size() == 1 ? operands.get(0) : lazy(Form.AND, boolean.class, operands);
  }

  public static Term or(List<Term> operands) {
    return operands.size() == 1 ? operands.get(0) : lazy(Form.OR, boolean.class, operands);
  }

  public static Term coalesce(List<Term> operands) {
    Term first = operands.get(0);
    return operands.size() == 1 ? first : lazy(Form.COALESCE, first.type(), operands);
  }

  /** The term, or the fallback where it is null. */
  public static Term orElse(Term term, Object fallback) {
    return coalesce(List.of(term, adapt(term(fallback), term.type())));
  }

  public static Term isNull(Term operand) {
    return lazy(Form.IS_NULL, boolean.class, List.of(operand));
  }

  /** The body, or null where it fails. The body computes something from the operand. */
  public static Term attempt(Term operand, Term body) {
    return lazy(Form.TRY, body.type(), List.of(operand, body));
  }

  /** An argument for a method that takes any number of values. */
  public static Term array(Class<?> element, List<Term> elements) {
    return lazy(
        Form.ARRAY,
        Array.newInstance(element, 0).getClass(),
        elements.stream().map(term -> adapt(term, element)).toList());
  }

  /** The same value in another Java class. As an {@code Object}, it is boxed as in a vector. */
  public static Term adapt(Term term, Class<?> target) {
    Class<?> source = term.type();
    if (source == target) {
      return term;
    } else if (term.isNullConstant()) {
      return nullOf(target);
    } else if (target == Object.class && (source.isPrimitive() || source == Text.class)) {
      return call(Boxes.class, "box", term);
    } else if (target == Object.class && source == String.class) {
      return adapt(adapt(term, Text.class), target);
    } else if (target.isAssignableFrom(source)) {
      return narrow(term, target);
    } else if (source == Object.class) {
      return adapt(narrow(term, boxOf(target)), target);
    } else if (source == Text.class) {
      return call(Boxes.class, "toJavaString", term);
    } else if (source == long.class) {
      return call(Boxes.class, target == boolean.class ? "toBoolean" : "toDouble", term);
    } else if (source == boolean.class) {
      return call(Boxes.class, "toLong", term);
    }
    return adapt(call(Boxes.class, "unbox", term), target);
  }

  private static Class<?> boxOf(Class<?> type) {
    if (type.isPrimitive()) {
      return type == double.class ? Double.class : Long.class;
    }
    return type == Text.class || type == String.class ? Bytes.class : type;
  }

  private static Term narrow(Term term, Class<?> target) {
    return lazy(Form.NARROW, target, List.of(term));
  }

  private static Term term(Object argument) {
    return argument instanceof Term term ? term : constant(argument);
  }

  private static Term lazy(Form form, Class<?> type, List<Term> operands) {
    return fold(new Term(form, type, operands, null, null));
  }

  private static Term fold(Term term) {
    if (!term.isFixed()) {
      return term;
    }
    try {
      return constant(Interpreter.evaluate(term, null), term.type());
    } catch (ValueException e) {
      // It may lie in a branch that no row takes, so it fails only when one does.
      return term;
    }
  }
}
