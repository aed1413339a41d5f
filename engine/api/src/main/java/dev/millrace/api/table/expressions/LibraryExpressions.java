package dev.millrace.api.table.expressions;

/** The less common built-in functions, each of which takes the expression as its first argument. */
public abstract class LibraryExpressions extends BaseExpressions {
  LibraryExpressions() {}

  public ApiExpression sin() {
    return applied("SIN");
  }

  public ApiExpression cos() {
    return applied("COS");
  }

  public ApiExpression tan() {
    return applied("TAN");
  }

  public ApiExpression cot() {
    return applied("COT");
  }

  public ApiExpression asin() {
    return applied("ASIN");
  }

  public ApiExpression acos() {
    return applied("ACOS");
  }

  public ApiExpression atan() {
    return applied("ATAN");
  }

  public ApiExpression sinh() {
    return applied("SINH");
  }

  public ApiExpression cosh() {
    return applied("COSH");
  }

  public ApiExpression tanh() {
    return applied("TANH");
  }

  public ApiExpression degrees() {
    return applied("DEGREES");
  }

  public ApiExpression radians() {
    return applied("RADIANS");
  }

  public ApiExpression log2() {
    return applied("LOG2");
  }

  public ApiExpression bin() {
    return applied("BIN");
  }

  public ApiExpression hex() {
    return applied("HEX");
  }

  public ApiExpression unhex() {
    return applied("UNHEX");
  }

  public ApiExpression truncate() {
    return applied("TRUNCATE");
  }

  public ApiExpression truncate(Object digits) {
    return applied("TRUNCATE", digits);
  }

  public ApiExpression ascii() {
    return applied("ASCII");
  }

  public ApiExpression chr() {
    return applied("CHR");
  }

  public ApiExpression reverse() {
    return applied("REVERSE");
  }

  public ApiExpression left(Object length) {
    return applied("LEFT", length);
  }

  public ApiExpression right(Object length) {
    return applied("RIGHT", length);
  }

  public ApiExpression substr(Object start) {
    return applied("SUBSTR", start);
  }

  public ApiExpression substr(Object start, Object length) {
    return applied("SUBSTR", start, length);
  }

  public ApiExpression instr(Object part) {
    return applied("INSTR", part);
  }

  public ApiExpression startsWith(Object prefix) {
    return applied("STARTSWITH", prefix);
  }

  public ApiExpression endsWith(Object suffix) {
    return applied("ENDSWITH", suffix);
  }

  public ApiExpression btrim() {
    return applied("BTRIM");
  }

  public ApiExpression btrim(Object characters) {
    return applied("BTRIM", characters);
  }

  public ApiExpression split(Object delimiter) {
    return applied("SPLIT", delimiter);
  }

  public ApiExpression strToMap() {
    return applied("STR_TO_MAP");
  }

  public ApiExpression strToMap(Object entrySeparator, Object keySeparator) {
    return applied("STR_TO_MAP", entrySeparator, keySeparator);
  }

  public ApiExpression translate(Object from, Object to) {
    return applied("TRANSLATE", from, to);
  }

  public ApiExpression toBase64() {
    return applied("TO_BASE64");
  }

  public ApiExpression fromBase64() {
    return applied("FROM_BASE64");
  }

  public ApiExpression encode(Object charset) {
    return applied("ENCODE", charset);
  }

  public ApiExpression decode(Object charset) {
    return applied("DECODE", charset);
  }

  public ApiExpression urlEncode() {
    return applied("URL_ENCODE");
  }

  public ApiExpression urlDecode() {
    return applied("URL_DECODE");
  }

  public ApiExpression parseUrl(Object part) {
    return applied("PARSE_URL", part);
  }

  public ApiExpression parseUrl(Object part, Object key) {
    return applied("PARSE_URL", part, key);
  }

  public ApiExpression regexpCount(Object pattern) {
    return applied("REGEXP_COUNT", pattern);
  }

  public ApiExpression regexpInstr(Object pattern) {
    return applied("REGEXP_INSTR", pattern);
  }

  public ApiExpression regexpSubstr(Object pattern) {
    return applied("REGEXP_SUBSTR", pattern);
  }

  public ApiExpression sha1() {
    return applied("SHA1");
  }

  public ApiExpression sha224() {
    return applied("SHA224");
  }

  public ApiExpression sha384() {
    return applied("SHA384");
  }

  public ApiExpression sha512() {
    return applied("SHA512");
  }

  public ApiExpression sha2(Object bits) {
    return applied("SHA2", bits);
  }

  public ApiExpression jsonValue(Object path) {
    return applied("JSON_VALUE", path);
  }

  public ApiExpression jsonExists(Object path) {
    return applied("JSON_EXISTS", path);
  }

  public ApiExpression jsonQuery(Object path) {
    return applied("JSON_QUERY", path);
  }

  public ApiExpression element() {
    return applied("ELEMENT");
  }

  public ApiExpression arrayAppend(Object element) {
    return applied("ARRAY_APPEND", element);
  }

  public ApiExpression arrayPrepend(Object element) {
    return applied("ARRAY_PREPEND", element);
  }

  public ApiExpression arrayDistinct() {
    return applied("ARRAY_DISTINCT");
  }

  public ApiExpression arrayReverse() {
    return applied("ARRAY_REVERSE");
  }

  public ApiExpression arrayMax() {
    return applied("ARRAY_MAX");
  }

  public ApiExpression arrayMin() {
    return applied("ARRAY_MIN");
  }

  public ApiExpression arrayPosition(Object element) {
    return applied("ARRAY_POSITION", element);
  }

  public ApiExpression arrayRemove(Object element) {
    return applied("ARRAY_REMOVE", element);
  }

  public ApiExpression arraySlice(Object start) {
    return applied("ARRAY_SLICE", start);
  }

  public ApiExpression arraySlice(Object start, Object end) {
    return applied("ARRAY_SLICE", start, end);
  }

  public ApiExpression arrayUnion(Object other) {
    return applied("ARRAY_UNION", other);
  }

  public ApiExpression arrayExcept(Object other) {
    return applied("ARRAY_EXCEPT", other);
  }

  public ApiExpression arrayIntersect(Object other) {
    return applied("ARRAY_INTERSECT", other);
  }

  public ApiExpression mapKeys() {
    return applied("MAP_KEYS");
  }

  public ApiExpression mapValues() {
    return applied("MAP_VALUES");
  }

  public ApiExpression mapEntries() {
    return applied("MAP_ENTRIES");
  }
}
