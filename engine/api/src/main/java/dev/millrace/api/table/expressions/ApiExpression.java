package dev.millrace.api.table.expressions;

import dev.millrace.api.RefusedException;
import dev.millrace.api.types.Row;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An expression, with what it is called in a result. */
public final class ApiExpression extends LibraryExpressions {
  private final Expression body;
  private final List<String> names;
  private final Kind kind;
  private final @Nullable Object literal;

  private enum Kind {
    COLUMN,
    AGGREGATE,
    OTHER
  }

  private ApiExpression(Expression body, List<String> names, Kind kind, @Nullable Object literal) {
    this.body = body;
    this.names = names;
    this.kind = kind;
    this.literal = literal;
  }

  static ApiExpression column(String name) {
    return new ApiExpression(scope -> scope.column(name), List.of(name), Kind.COLUMN, null);
  }

  static ApiExpression computed(Expression body) {
    return new ApiExpression(body, List.of(), Kind.OTHER, null);
  }

  static ApiExpression text(String sql) {
    return computed(scope -> sql);
  }

  /** An expression as it is, and anything else as a literal. */
  public static ApiExpression from(@Nullable Object value) {
    if (value instanceof Expression expression) {
      return value instanceof ApiExpression own ? own : computed(expression);
    } else if (value instanceof Row row) {
      return Expressions.row(IntStream.range(0, row.getArity()).mapToObj(row::getField).toArray());
    } else if (value instanceof List<?> list) {
      return Expressions.array(list.toArray());
    } else if (value instanceof Object[] array) {
      return Expressions.array(array);
    }
    String sql = SqlText.literal(value);
    return new ApiExpression(scope -> sql, List.of(), Kind.OTHER, value);
  }

  static ApiExpression of(String format, @Nullable Object... operands) {
    List<ApiExpression> parts = Arrays.stream(operands).map(ApiExpression::from).toList();
    return computed(
        scope -> format.formatted(parts.stream().map(part -> part.toSql(scope)).toArray()));
  }

  static ApiExpression list(String separator, @Nullable Object... operands) {
    return of(String.join(separator, Collections.nCopies(operands.length, "%s")), operands);
  }

  static ApiExpression function(String name, @Nullable Object... arguments) {
    return of("%s(%s)", text(name), list(", ", arguments));
  }

  ApiExpression aggregating() {
    return new ApiExpression(body, names, Kind.AGGREGATE, null);
  }

  @Override
  public String toSql(Scope scope) {
    return body.toSql(scope);
  }

  /** Its aliases, or a column's own name; empty if it has neither. */
  public List<String> names() {
    return names;
  }

  /** Whether this is a bare {@code $(name)}. */
  public boolean isColumn() {
    return kind == Kind.COLUMN;
  }

  /** Whether this is a built-in aggregate or a property of a window. */
  public boolean isAggregate() {
    return kind == Kind.AGGREGATE;
  }

  /** The name of a bare {@code $(name)}. Refuses anything else. */
  public String columnName() {
    if (!isColumn()) {
      throw new RefusedException("A column or a window is needed here. Name it with $(\"name\").");
    }
    return names.get(0);
  }

  /** Names the result. Only the call of a table function takes more than one name. */
  public ApiExpression as(String name, String... more) {
    List<String> all = new ArrayList<>(List.of(name));
    all.addAll(List.of(more));
    return new ApiExpression(body, all, isColumn() ? Kind.OTHER : kind, literal);
  }

  /** Makes an aggregate see each value once. */
  public ApiExpression distinct() {
    Expression call =
        scope -> {
          String sql = toSql(scope);
          int arguments = sql.indexOf('(', sql.startsWith("`") ? sql.indexOf("`(") : 0) + 1;
          if (arguments <= 1) {
            throw new RefusedException(
                "distinct() follows no aggregate. Write it as in count().distinct().");
          }
          return sql.substring(0, arguments) + "DISTINCT " + sql.substring(arguments);
        };
    return new ApiExpression(call, names, kind, null);
  }

  public ApiExpression over(Expression window) {
    String alias = from(window).columnName();
    return computed(scope -> toSql(scope) + " OVER " + scope.over(alias));
  }

  public ApiExpression asc() {
    return ordered(" ASC");
  }

  public ApiExpression desc() {
    return ordered(" DESC");
  }

  public ApiExpression start() {
    return windowProperty("START");
  }

  public ApiExpression end() {
    return windowProperty("END");
  }

  public ApiExpression rowtime() {
    return windowProperty("ROWTIME");
  }

  public ApiExpression proctime() {
    return windowProperty("PROCTIME");
  }

  public ApiExpression millis() {
    return interval(Duration::ofMillis);
  }

  public ApiExpression milli() {
    return millis();
  }

  public ApiExpression seconds() {
    return interval(Duration::ofSeconds);
  }

  public ApiExpression second() {
    return seconds();
  }

  public ApiExpression minutes() {
    return interval(Duration::ofMinutes);
  }

  public ApiExpression minute() {
    return minutes();
  }

  public ApiExpression hours() {
    return interval(Duration::ofHours);
  }

  public ApiExpression hour() {
    return hours();
  }

  public ApiExpression days() {
    return interval(Duration::ofDays);
  }

  public ApiExpression day() {
    return days();
  }

  public ApiExpression weeks() {
    return interval(count -> Duration.ofDays(7 * count));
  }

  public ApiExpression week() {
    return weeks();
  }

  public ApiExpression months() {
    return interval(ApiExpression::ofMonths);
  }

  public ApiExpression month() {
    return months();
  }

  public ApiExpression years() {
    return interval(count -> ofMonths(12 * count));
  }

  public ApiExpression year() {
    return years();
  }

  /** So many rows, as the length of an over window. */
  public ApiExpression rows() {
    return Expressions.rowInterval(wholeNumber());
  }

  private long wholeNumber() {
    if (literal instanceof Integer || literal instanceof Long) {
      return ((Number) literal).longValue();
    }
    throw new RefusedException("A whole number is needed here. Give one, as in lit(10).");
  }

  private ApiExpression interval(LongFunction<Object> length) {
    return literal == null ? times(length.apply(1)) : from(length.apply(wholeNumber()));
  }

  private static Period ofMonths(long months) {
    return Period.ofMonths(Math.toIntExact(months));
  }

  private ApiExpression ordered(String direction) {
    return computed(scope -> toSql(scope) + direction);
  }

  private ApiExpression windowProperty(String property) {
    String alias = columnName();
    return computed(scope -> scope.windowProperty(alias, property)).aggregating();
  }
}
