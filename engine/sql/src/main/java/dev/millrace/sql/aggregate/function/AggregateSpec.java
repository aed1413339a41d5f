package dev.millrace.sql.aggregate.function;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.function.json.JsonTrees;
import dev.millrace.sql.udf.UserAggregation;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call of an aggregate function on the columns of a batch.
 *
 * @param filter a BOOLEAN column that must be true for a row to count, or {@link #NO_FILTER}
 * @param keepsNulls whether a null value is aggregated instead of skipped; only ARRAY_AGG,
 *     FIRST_VALUE, LAST_VALUE and the JSON functions have the choice
 * @param takesJson whether a JSON function's value is JSON already, and so is not quoted
 * @param label the call as a user would write it; names its state, so it holds no column position
 * @param argumentLabel the same for its arguments alone
 * @param user set if the kind is USER_DEFINED
 */
public record AggregateSpec(
    AggregateKind kind,
    List<Integer> arguments,
    int filter,
    boolean distinct,
    boolean keepsNulls,
    boolean takesJson,
    DataType resultType,
    String label,
    String argumentLabel,
    @Nullable UserAggregation user) {
  public static final int NO_FILTER = -1;

  public AggregateSpec {
    arguments = List.copyOf(arguments);
    // Repeats do not change an extreme, so it needs no set of values.
    distinct &= kind != AggregateKind.MIN && kind != AggregateKind.MAX;
  }

  /** A call of a built-in function. */
  public AggregateSpec(
      AggregateKind kind,
      List<Integer> arguments,
      int filter,
      boolean distinct,
      boolean keepsNulls,
      boolean takesJson,
      DataType resultType,
      String label,
      String argumentLabel) {
    this(
        kind,
        arguments,
        filter,
        distinct,
        keepsNulls,
        takesJson,
        resultType,
        label,
        argumentLabel,
        null);
  }

  /** A call with neither DISTINCT nor FILTER, labelled by its columns' positions. */
  public static AggregateSpec of(AggregateKind kind, DataType resultType, Integer... arguments) {
    List<Integer> columns = List.of(arguments);
    return new AggregateSpec(
        kind,
        columns,
        NO_FILTER,
        false,
        false,
        false,
        resultType,
        kind + "" + columns,
        "" + columns);
  }

  /** The same call, after its input's columns have moved. */
  public AggregateSpec onColumns(IntUnaryOperator places) {
    return new AggregateSpec(
        kind,
        arguments.stream().map(places::applyAsInt).toList(),
        filter == NO_FILTER ? NO_FILTER : places.applyAsInt(filter),
        distinct,
        keepsNulls,
        takesJson,
        resultType,
        label,
        argumentLabel,
        user);
  }

  public AggregateSpec takingJson() {
    return new AggregateSpec(
        kind, arguments, filter, distinct, keepsNulls, true, resultType, label, argumentLabel);
  }

  /** What a JSON function writes for a value of its last argument. */
  @Nullable Object jsonTree(@Nullable Object value, DataType type) {
    return takesJson && value != null ? new RawValue(value.toString()) : JsonTrees.of(value, type);
  }

  /** The columns in which a null makes the call skip the row. */
  List<Integer> requiredColumns() {
    return switch (kind) {
      case COUNT -> arguments;
      case SINGLE_VALUE, JSON_OBJECTAGG, USER_DEFINED -> List.of();
      default -> keepsNulls ? List.of() : arguments.subList(0, 1);
    };
  }
}
