package dev.millrace.api.tuple;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A fixed number of values, each in a public field {@code f0}, {@code f1} and so on. */
@SuppressWarnings("TypeParameterUnusedInFormals") // As in Flink, callers choose a field's type.
public abstract class Tuple implements Serializable {
  public static final int MAX_ARITY = 25;

  public abstract int getArity();

  public abstract <T> T getField(int position);

  public abstract <T> void setField(T value, int position);

  public <T> T getFieldNotNull(int position) {
    return Objects.requireNonNull(getField(position), "Field " + position + " is null");
  }

  /** The class of the tuples with so many fields. */
  public static Class<? extends Tuple> getTupleClass(int arity) {
    try {
      return Class.forName(Tuple.class.getName() + arity).asSubclass(Tuple.class);
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException("A tuple has 0 to 25 fields, not " + arity, e);
    }
  }

  public static Tuple newInstance(int arity) {
    try {
      return getTupleClass(arity).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot create a tuple", e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tuple that && Arrays.deepEquals(values(), that.values());
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(values());
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",", "(", ")");
    for (Object value : values()) {
      String listed = Arrays.deepToString(new Object[] {value});
      text.add(listed.substring(1, listed.length() - 1));
    }
    return text.toString();
  }

  private Object[] values() {
    Object[] values = new Object[getArity()];
    Arrays.setAll(values, this::getField);
    return values;
  }
}
