package dev.millrace.runtime.stream.process;

import dev.millrace.api.RefusedException;
import dev.millrace.api.functions.ReduceFunction;
import dev.millrace.api.plan.FieldAggregation;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.serializer.FieldAccessor;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Does a {@link FieldAggregation}. As in Flink, the other fields are those of the first record. */
public final class FieldReducer implements ReduceFunction<Object> {
  private static final Map<Class<?>, BinaryOperator<Number>> SUMS =
      Map.of(
          Long.class, (a, b) -> a.longValue() + b.longValue(),
          Integer.class, (a, b) -> a.intValue() + b.intValue(),
          Short.class, (a, b) -> (short) (a.shortValue() + b.shortValue()),
          Byte.class, (a, b) -> (byte) (a.byteValue() + b.byteValue()),
          Double.class, (a, b) -> a.doubleValue() + b.doubleValue(),
          Float.class, (a, b) -> a.floatValue() + b.floatValue());

  private final FieldAggregation aggregation;
  private final FieldAccessor field;
  private final @Nullable BinaryOperator<Number> sum;

  FieldReducer(FieldAggregation aggregation, TypeInformation<?> records) {
    this.aggregation = aggregation;
    this.field = FieldAccessor.named(records, aggregation.field());
    Class<?> type = field.type().getTypeClass();
    this.sum = aggregation.kind() == FieldAggregation.Kind.SUM ? SUMS.get(type) : null;
    if (aggregation.kind() == FieldAggregation.Kind.SUM
        ? sum == null
        : !Comparable.class.isAssignableFrom(type)) {
      throw new RefusedException(
          "%s cannot work on the field '%s', which is a %s. Use reduce()."
              .formatted(aggregation.kind(), aggregation.field(), field.type()));
    }
  }

  /**
   * Gives each subtask its function, for a user's {@link ReduceFunction} or a field aggregation.
   */
  @SuppressWarnings("unchecked")
  public static Supplier<ReduceFunction<Object>> of(
      Object reduction, TypeInformation<?> records, StepContext step) {
    if (reduction instanceof FieldAggregation aggregation) {
      FieldReducer shared = new FieldReducer(aggregation, records);
      return () -> shared;
    }
    return step.copies((ReduceFunction<Object>) reduction);
  }

  @Override
  public Object reduce(Object first, Object second) {
    Object known = present(read(first));
    Object added = present(read(second));
    if (!changes(known, added)) {
      return first;
    }
    return takesWholeRecords() ? second : with(first, combine(known, added));
  }

  TypeInformation<?> fieldType() {
    return field.type();
  }

  /** Whether a later value of the field changes the result. */
  @SuppressWarnings("unchecked")
  boolean changes(Object known, Object added) {
    if (sum != null) {
      return true;
    }
    int order = ((Comparable<Object>) known).compareTo(added);
    FieldAggregation.Kind kind = aggregation.kind();
    boolean lowest = kind == FieldAggregation.Kind.MIN || kind == FieldAggregation.Kind.MIN_BY;
    return order == 0 ? !aggregation.first() : (order < 0) != lowest;
  }

  /** The field after a value that changes it. */
  Object combine(Object known, Object added) {
    return sum == null ? added : sum.apply((Number) known, (Number) added);
  }

  boolean takesWholeRecords() {
    FieldAggregation.Kind kind = aggregation.kind();
    return kind == FieldAggregation.Kind.MIN_BY || kind == FieldAggregation.Kind.MAX_BY;
  }

  @Nullable Object read(Object record) {
    return field.get(record);
  }

  /** As in Flink, a null field fails only once it meets another. */
  static Object present(@Nullable Object value) {
    return Objects.requireNonNull(value, "The field to aggregate is null");
  }

  Object with(Object record, Object value) {
    return Objects.requireNonNull(field.with(record, value));
  }
}
