package dev.millrace.api.table.expressions;

import dev.millrace.api.table.DataType;
import dev.millrace.api.table.functions.UserDefinedFunction;
import org.jspecify.annotations.Nullable;

/** The starting points of expressions, to be imported statically. */
public final class Expressions {
  public static final ApiExpression UNBOUNDED_RANGE = ApiExpression.text("RANGE BETWEEN UNBOUNDED");
  public static final ApiExpression UNBOUNDED_ROW = ApiExpression.text("ROWS BETWEEN UNBOUNDED");

  private Expressions() {}

  /** A column, or with {@code "*"} all of them. */
  public static ApiExpression $(String name) {
    return ApiExpression.column(name);
  }

  public static ApiExpression col(String name) {
    return $(name);
  }

  public static ApiExpression lit(@Nullable Object value) {
    return ApiExpression.from(value);
  }

  public static ApiExpression lit(@Nullable Object value, DataType type) {
    return lit(value).cast(type);
  }

  public static ApiExpression nullOf(DataType type) {
    return lit(null, type);
  }

  /** Calls a built-in or a registered function. */
  public static ApiExpression call(String path, Object... arguments) {
    return ApiExpression.function(SqlText.path(path), arguments);
  }

  /** Calls a function that need not be registered. */
  public static ApiExpression call(
      Class<? extends UserDefinedFunction> function, Object... arguments) {
    return inline(function, arguments);
  }

  public static ApiExpression call(UserDefinedFunction function, Object... arguments) {
    return inline(function, arguments);
  }

  /** An expression written in SQL. */
  public static ApiExpression callSql(String sql) {
    // The line break ends a comment that the text may close with.
    return ApiExpression.text("(" + sql + "\n)");
  }

  /** As a schema's watermark: the one that the stream has already. */
  public static ApiExpression sourceWatermark() {
    return ApiExpression.text("SOURCE_WATERMARK()");
  }

  /** So many rows before the current one, as the length of an over window. */
  public static ApiExpression rowInterval(long rows) {
    return ApiExpression.text("ROWS BETWEEN " + rows);
  }

  public static ApiExpression and(Object... conditions) {
    return ApiExpression.of("(%s)", ApiExpression.list(" AND ", conditions));
  }

  public static ApiExpression or(Object... conditions) {
    return ApiExpression.of("(%s)", ApiExpression.list(" OR ", conditions));
  }

  public static ApiExpression not(Object condition) {
    return lit(condition).not();
  }

  public static ApiExpression negative(Object number) {
    return ApiExpression.of("(- %s)", number);
  }

  public static ApiExpression ifThenElse(Object condition, Object ifTrue, Object ifFalse) {
    return lit(condition).then(ifTrue, ifFalse);
  }

  public static ApiExpression coalesce(Object... values) {
    return ApiExpression.function("COALESCE", values);
  }

  public static ApiExpression concat(Object... texts) {
    return ApiExpression.function("CONCAT", texts);
  }

  public static ApiExpression concatWs(Object separator, Object... texts) {
    return ApiExpression.function("CONCAT_WS", separator, ApiExpression.list(", ", texts));
  }

  public static ApiExpression row(@Nullable Object... fields) {
    return ApiExpression.function("ROW", fields);
  }

  public static ApiExpression array(@Nullable Object... elements) {
    return ApiExpression.of("ARRAY[%s]", ApiExpression.list(", ", elements));
  }

  public static ApiExpression map(Object... keysAndValues) {
    return ApiExpression.of("MAP[%s]", ApiExpression.list(", ", keysAndValues));
  }

  public static ApiExpression currentDate() {
    return ApiExpression.text("CURRENT_DATE");
  }

  public static ApiExpression currentTimestamp() {
    return ApiExpression.text("CURRENT_TIMESTAMP");
  }

  public static ApiExpression localTimestamp() {
    return ApiExpression.text("LOCALTIMESTAMP");
  }

  public static ApiExpression uuid() {
    return ApiExpression.function("UUID");
  }

  public static ApiExpression dateFormat(Object time, Object pattern) {
    return ApiExpression.function("DATE_FORMAT", time, pattern);
  }

  public static ApiExpression toTimestampLtz(Object epoch, Object precision) {
    return ApiExpression.function("TO_TIMESTAMP_LTZ", epoch, precision);
  }

  public static ApiExpression toDate(Object text) {
    return ApiExpression.function("TO_DATE", text);
  }

  public static ApiExpression toDate(Object text, Object pattern) {
    return ApiExpression.function("TO_DATE", text, pattern);
  }

  public static ApiExpression toTimestamp(Object text) {
    return ApiExpression.function("TO_TIMESTAMP", text);
  }

  public static ApiExpression toTimestamp(Object text, Object pattern) {
    return ApiExpression.function("TO_TIMESTAMP", text, pattern);
  }

  public static ApiExpression fromUnixtime(Object seconds) {
    return ApiExpression.function("FROM_UNIXTIME", seconds);
  }

  public static ApiExpression fromUnixtime(Object seconds, Object pattern) {
    return ApiExpression.function("FROM_UNIXTIME", seconds, pattern);
  }

  public static ApiExpression unixTimestamp(Object text) {
    return ApiExpression.function("UNIX_TIMESTAMP", text);
  }

  public static ApiExpression unixTimestamp(Object text, Object pattern) {
    return ApiExpression.function("UNIX_TIMESTAMP", text, pattern);
  }

  public static ApiExpression convertTz(Object text, Object from, Object to) {
    return ApiExpression.function("CONVERT_TZ", text, from, to);
  }

  public static ApiExpression currentWatermark(Object rowtime) {
    return ApiExpression.function("CURRENT_WATERMARK", rowtime);
  }

  public static ApiExpression rand() {
    return ApiExpression.function("RAND");
  }

  public static ApiExpression randInteger(Object bound) {
    return ApiExpression.function("RAND_INTEGER", bound);
  }

  public static ApiExpression atan2(Object y, Object x) {
    return ApiExpression.function("ATAN2", y, x);
  }

  public static ApiExpression log(Object number) {
    return ApiExpression.function("LOG", number);
  }

  public static ApiExpression log(Object base, Object number) {
    return ApiExpression.function("LOG", base, number);
  }

  public static ApiExpression jsonString(Object value) {
    return ApiExpression.function("JSON_STRING", value);
  }

  public static ApiExpression mapFromArrays(Object keys, Object values) {
    return ApiExpression.function("MAP_FROM_ARRAYS", keys, values);
  }

  public static ApiExpression pi() {
    return ApiExpression.text("PI");
  }

  private static ApiExpression inline(Object function, Object[] arguments) {
    return ApiExpression.of(
        "%s(%s)",
        ApiExpression.computed(scope -> scope.function(function)),
        ApiExpression.list(", ", arguments));
  }
}
