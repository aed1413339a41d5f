package dev.millrace.api.table.windows;

import dev.millrace.api.table.expressions.ApiExpression;
import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.expressions.Expressions;
import dev.millrace.api.table.expressions.Scope;
import java.util.List;
import java.util.stream.Collectors;

/** Builds a window of the rows up to each row. Without {@link #preceding} it has all of them. */
public final class Over {
  private final List<Expression> keys;
  private final Expression time;
  private final Expression length;

  private Over(List<Expression> keys, Expression time, Expression length) {
    this.keys = keys;
    this.time = time;
    this.length = length;
  }

  /** A window that has its keys, and needs its order. */
  public record Partitioned(List<Expression> keys) {
    public Over orderBy(Expression time) {
      return new Over(keys, time, Expressions.UNBOUNDED_RANGE);
    }
  }

  public static Partitioned partitionBy(Expression... keys) {
    return new Partitioned(List.of(keys));
  }

  public static Over orderBy(Expression time) {
    return partitionBy().orderBy(time);
  }

  /**
   * Takes an interval, {@code rowInterval(n)}, {@code UNBOUNDED_ROW} or {@code UNBOUNDED_RANGE}.
   */
  public Over preceding(Expression howFar) {
    return new Over(keys, time, howFar);
  }

  public OverWindow as(String alias) {
    return new OverWindow(alias, this::toSql);
  }

  public OverWindow as(Expression alias) {
    return as(ApiExpression.from(alias).columnName());
  }

  private String toSql(Scope scope) {
    String partition = keys.stream().map(key -> key.toSql(scope)).collect(Collectors.joining(", "));
    String frame = length.toSql(scope);
    return "(%sORDER BY %s %s PRECEDING AND CURRENT ROW)"
        .formatted(
            keys.isEmpty() ? "" : "PARTITION BY " + partition + " ",
            time.toSql(scope),
            frame.startsWith("INTERVAL") ? "RANGE BETWEEN " + frame : frame);
  }
}
