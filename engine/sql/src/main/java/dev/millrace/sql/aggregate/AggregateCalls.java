package dev.millrace.sql.aggregate;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Layout;
import dev.millrace.sql.aggregate.function.AggregateKind;
import dev.millrace.sql.aggregate.function.AggregateSpec;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.udf.UserAggregate;
import dev.millrace.sql.udf.UserAggregation;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlOperator;

/** Turns Calcite's aggregate calls into ours, and refuses those that cannot be computed. */
public final class AggregateCalls {
  private AggregateCalls() {}

  /**
   * Describes a call on columns of a stream.
   *
   * @param filter a column, or {@link AggregateSpec#NO_FILTER}
   */
  public static AggregateSpec spec(
      SqlOperator function,
      List<Integer> arguments,
      int filter,
      boolean distinct,
      boolean ignoreNulls,
      DataType resultType,
      PlannedStream input,
      PlanContext context) {
    String name = function.getName().toUpperCase(Locale.ROOT);
    UserAggregation user =
        function instanceof UserAggregate own
            ? own.on(
                arguments.stream().map(column -> input.column(column).type()).toList(),
                context.zone())
            : null;
    AggregateKind kind =
        user != null
            ? AggregateKind.USER_DEFINED
            : AggregateKind.named(name)
                .orElseThrow(
                    () ->
                        context.refuse(
                            name
                                + " is not supported as an aggregate here. Use another function."));
    checkArguments(kind, arguments, input, context);
    boolean once = distinct || (user == null && name.equals("APPROX_COUNT_DISTINCT"));
    boolean keepsNulls =
        kind == AggregateKind.ARRAY_AGG ? !ignoreNulls : name.endsWith("_NULL_ON_NULL");
    String argumentLabel =
        arguments.stream().map(column -> origin(input, column)).collect(Collectors.joining(", "));
    String label =
        "%s(%s%s%s)%s"
            .formatted(
                user == null ? kind : function.getName() + "@" + user.stateFormat(),
                once ? "DISTINCT " : "",
                arguments.isEmpty() ? "*" : argumentLabel,
                nullTreatment(kind, keepsNulls),
                filter < 0 ? "" : " FILTER (WHERE " + origin(input, filter) + ")");
    return new AggregateSpec(
        kind, arguments, filter, once, keepsNulls, false, resultType, label, argumentLabel, user);
  }

  private static String nullTreatment(AggregateKind kind, boolean keepsNulls) {
    return switch (kind) {
      case ARRAY_AGG -> keepsNulls ? "" : " IGNORE NULLS";
      case JSON_ARRAYAGG, JSON_OBJECTAGG -> keepsNulls ? " NULL ON NULL" : " ABSENT ON NULL";
      default -> "";
    };
  }

  /** A column's origin, numbered if earlier columns share it, so that it names one column. */
  private static String origin(PlannedStream input, int column) {
    String origin = input.column(column).origin();
    long twins =
        input.columns().subList(0, column).stream()
            .map(Column::origin)
            .filter(origin::equals)
            .count();
    return twins == 0 ? origin : origin + " #" + (twins + 1);
  }

  private static void checkArguments(
      AggregateKind kind, List<Integer> arguments, PlannedStream input, PlanContext context) {
    if (arguments.isEmpty()) {
      return;
    }
    DataType type = input.column(arguments.get(0)).type();
    boolean accepted =
        switch (kind) {
          case SUM, SUM0, AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, PERCENTILE ->
              isNumber(type);
          case MIN, MAX -> type.fields().isEmpty();
          case LISTAGG -> type.layout() == Layout.BYTES;
          default -> true;
        };
    if (!accepted) {
      throw context.refuse(
          "%s cannot aggregate values of type %s. CAST them to a type that it accepts."
              .formatted(kind, type.withNullable(true)));
    }
    if (arguments.size() > 1
        && (kind == AggregateKind.FIRST_VALUE || kind == AggregateKind.LAST_VALUE)) {
      throw context.refuse(
          kind + " takes one argument. To choose by an order, use ROW_NUMBER() with ORDER BY.");
    }
  }

  private static boolean isNumber(DataType type) {
    return switch (type.kind()) {
      case NULL, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> true;
      default -> false;
    };
  }
}
