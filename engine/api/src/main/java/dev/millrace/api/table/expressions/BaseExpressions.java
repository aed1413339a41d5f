package dev.millrace.api.table.expressions;

import dev.millrace.api.table.DataType;

/**
 * The operators and built-in functions of an expression. An argument is a value or an expression.
 */
public abstract class BaseExpressions implements Expression {
  BaseExpressions() {}

  public ApiExpression isEqual(Object other) {
    return form("(%s = %s)", other);
  }

  public ApiExpression isNotEqual(Object other) {
    return form("(%s <> %s)", other);
  }

  public ApiExpression isGreater(Object other) {
    return form("(%s > %s)", other);
  }

  public ApiExpression isGreaterOrEqual(Object other) {
    return form("(%s >= %s)", other);
  }

  public ApiExpression isLess(Object other) {
    return form("(%s < %s)", other);
  }

  public ApiExpression isLessOrEqual(Object other) {
    return form("(%s <= %s)", other);
  }

  public ApiExpression plus(Object other) {
    return form("(%s + %s)", other);
  }

  public ApiExpression minus(Object other) {
    return form("(%s - %s)", other);
  }

  public ApiExpression times(Object other) {
    return form("(%s * %s)", other);
  }

  public ApiExpression dividedBy(Object other) {
    return form("(%s / %s)", other);
  }

  public ApiExpression like(Object other) {
    return form("(%s LIKE %s)", other);
  }

  public ApiExpression similar(Object other) {
    return form("(%s SIMILAR TO %s)", other);
  }

  public ApiExpression isNull() {
    return form("(%s IS NULL)");
  }

  public ApiExpression isNotNull() {
    return form("(%s IS NOT NULL)");
  }

  public ApiExpression isTrue() {
    return form("(%s IS TRUE)");
  }

  public ApiExpression isFalse() {
    return form("(%s IS FALSE)");
  }

  public ApiExpression isNotTrue() {
    return form("(%s IS NOT TRUE)");
  }

  public ApiExpression isNotFalse() {
    return form("(%s IS NOT FALSE)");
  }

  public ApiExpression not() {
    return form("(NOT %s)");
  }

  public ApiExpression between(Object low, Object high) {
    return form("(%s BETWEEN %s AND %s)", low, high);
  }

  public ApiExpression notBetween(Object low, Object high) {
    return form("(%s NOT BETWEEN %s AND %s)", low, high);
  }

  public ApiExpression then(Object ifTrue, Object ifFalse) {
    return form("(CASE WHEN %s THEN %s ELSE %s END)", ifTrue, ifFalse);
  }

  public ApiExpression at(Object index) {
    return form("%s[%s]", index);
  }

  public ApiExpression position(Object text) {
    return form("POSITION(%s IN %s)", text);
  }

  public ApiExpression toDate() {
    return form("CAST(%s AS DATE)");
  }

  public ApiExpression toTimestamp() {
    return form("CAST(%s AS TIMESTAMP(3))");
  }

  public ApiExpression ifNull(Object otherwise) {
    return applied("IFNULL", otherwise);
  }

  public ApiExpression mod(Object divisor) {
    return applied("MOD", divisor);
  }

  public ApiExpression abs() {
    return applied("ABS");
  }

  public ApiExpression floor() {
    return applied("FLOOR");
  }

  public ApiExpression ceil() {
    return applied("CEIL");
  }

  public ApiExpression sqrt() {
    return applied("SQRT");
  }

  public ApiExpression exp() {
    return applied("EXP");
  }

  public ApiExpression ln() {
    return applied("LN");
  }

  public ApiExpression log10() {
    return applied("LOG10");
  }

  public ApiExpression sign() {
    return applied("SIGN");
  }

  public ApiExpression power(Object exponent) {
    return applied("POWER", exponent);
  }

  public ApiExpression round(Object places) {
    return applied("ROUND", places);
  }

  public ApiExpression upperCase() {
    return applied("UPPER");
  }

  public ApiExpression lowerCase() {
    return applied("LOWER");
  }

  public ApiExpression initCap() {
    return applied("INITCAP");
  }

  public ApiExpression charLength() {
    return applied("CHAR_LENGTH");
  }

  public ApiExpression trim() {
    return applied("TRIM");
  }

  public ApiExpression ltrim() {
    return applied("LTRIM");
  }

  public ApiExpression rtrim() {
    return applied("RTRIM");
  }

  public ApiExpression concat(Object other) {
    return applied("CONCAT", other);
  }

  public ApiExpression substring(Object start) {
    return applied("SUBSTRING", start);
  }

  public ApiExpression substring(Object start, Object length) {
    return applied("SUBSTRING", start, length);
  }

  public ApiExpression replace(Object search, Object replacement) {
    return applied("REPLACE", search, replacement);
  }

  public ApiExpression repeat(Object count) {
    return applied("REPEAT", count);
  }

  public ApiExpression lpad(Object length, Object pad) {
    return applied("LPAD", length, pad);
  }

  public ApiExpression rpad(Object length, Object pad) {
    return applied("RPAD", length, pad);
  }

  public ApiExpression regexp(Object pattern) {
    return applied("REGEXP", pattern);
  }

  public ApiExpression regexpReplace(Object pattern, Object replacement) {
    return applied("REGEXP_REPLACE", pattern, replacement);
  }

  public ApiExpression regexpExtract(Object pattern, Object group) {
    return applied("REGEXP_EXTRACT", pattern, group);
  }

  public ApiExpression splitIndex(Object separator, Object index) {
    return applied("SPLIT_INDEX", separator, index);
  }

  public ApiExpression md5() {
    return applied("MD5");
  }

  public ApiExpression sha256() {
    return applied("SHA256");
  }

  public ApiExpression cardinality() {
    return applied("CARDINALITY");
  }

  public ApiExpression arrayContains(Object element) {
    return applied("ARRAY_CONTAINS", element);
  }

  public ApiExpression count() {
    return aggregate("COUNT");
  }

  public ApiExpression sum() {
    return aggregate("SUM");
  }

  public ApiExpression avg() {
    return aggregate("AVG");
  }

  public ApiExpression min() {
    return aggregate("MIN");
  }

  public ApiExpression max() {
    return aggregate("MAX");
  }

  public ApiExpression firstValue() {
    return aggregate("FIRST_VALUE");
  }

  public ApiExpression lastValue() {
    return aggregate("LAST_VALUE");
  }

  public ApiExpression stddevPop() {
    return aggregate("STDDEV_POP");
  }

  public ApiExpression stddevSamp() {
    return aggregate("STDDEV_SAMP");
  }

  public ApiExpression varPop() {
    return aggregate("VAR_POP");
  }

  public ApiExpression varSamp() {
    return aggregate("VAR_SAMP");
  }

  public ApiExpression collect() {
    return aggregate("COLLECT");
  }

  public ApiExpression arrayAgg() {
    return aggregate("ARRAY_AGG");
  }

  public ApiExpression listAgg() {
    return aggregate("LISTAGG");
  }

  public ApiExpression listAgg(Object separator) {
    return aggregate("LISTAGG", separator);
  }

  public ApiExpression and(Object other) {
    return Expressions.and(this, other);
  }

  public ApiExpression or(Object other) {
    return Expressions.or(this, other);
  }

  public ApiExpression in(Object... values) {
    return form("(%s IN (%s))", ApiExpression.list(", ", (Object[]) values));
  }

  public ApiExpression cast(DataType type) {
    return form("CAST(%s AS %s)", ApiExpression.text(type.nullable().toString()));
  }

  public ApiExpression tryCast(DataType type) {
    return form("TRY_CAST(%s AS %s)", ApiExpression.text(type.nullable().toString()));
  }

  /** A field of a row. */
  public ApiExpression get(String field) {
    return form("(%s).%s", ApiExpression.text(SqlText.name(field)));
  }

  public ApiExpression extract(TimeIntervalUnit unit) {
    return ApiExpression.of("EXTRACT(" + unit + " FROM %s)", this);
  }

  public ApiExpression floor(TimeIntervalUnit unit) {
    return form("FLOOR(%s TO " + unit + ")");
  }

  public ApiExpression ceil(TimeIntervalUnit unit) {
    return form("CEIL(%s TO " + unit + ")");
  }

  private ApiExpression form(String format, Object... others) {
    return ApiExpression.of(format, withThis(others));
  }

  ApiExpression applied(String name, Object... others) {
    return ApiExpression.function(name, withThis(others));
  }

  private ApiExpression aggregate(String name, Object... others) {
    return applied(name, others).aggregating();
  }

  private Object[] withThis(Object[] others) {
    Object[] all = new Object[others.length + 1];
    all[0] = this;
    System.arraycopy(others, 0, all, 1, others.length);
    return all;
  }
}
