package dev.millrace.benchmarks.differential;

import dev.millrace.benchmarks.differential.Relation.SqlType;
import dev.millrace.benchmarks.differential.Relation.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Generates typed expressions that cannot fail at run time. */
final class Expressions {
  private static final Pattern HOLE = Pattern.compile("\\{(\\w+)}");

  private final Dice dice;

  Expressions(Dice dice) {
    this.dice = dice;
  }

  Term any(List<Term> columns, int depth) {
    SqlType type = dice.pick(List.of(SqlType.values()));
    return new Term(of(type, columns, depth), type);
  }

  String of(SqlType type, List<Term> columns, int depth) {
    if (depth == 0 || dice.oneIn(5)) {
      List<Term> fitting = columns.stream().filter(column -> column.type() == type).toList();
      return fitting.isEmpty() || dice.oneIn(8) ? literal(type) : dice.pick(fitting).sql();
    }
    String template = dice.oneIn(6) ? conditional() : template(type);
    SqlType shared = dice.pick(List.of(SqlType.values()));
    return HOLE.matcher(template)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    switch (hole.group(1)) {
                      case "n" -> "" + dice.between(1, 4);
                      case "same" -> of(type, columns, depth - 1);
                      case "any" -> of(shared, columns, depth - 1);
                      default -> of(SqlType.valueOf(hole.group(1)), columns, depth - 1);
                    }));
  }

  /** Aggregates over plain columns, whose results do not depend on the order of the rows. */
  List<Term> aggregates(List<Term> columns, boolean withFilters) {
    List<Term> calls = new ArrayList<>();
    for (int left = dice.between(1, 4); left > 0; left--) {
      Term argument = dice.pick(columns);
      boolean exact = argument.type() == SqlType.INT || argument.type() == SqlType.DECIMAL;
      String function =
          exact
              ? dice.pick("COUNT", "MIN", "MAX", "SUM", "SUM", "AVG")
              : dice.pick("COUNT", "MIN", "MAX");
      String operand = (dice.oneIn(4) ? "DISTINCT " : "") + argument.sql();
      boolean counts = function.equals("COUNT");
      String call = function + "(" + (counts && dice.oneIn(3) ? "*" : operand) + ")";
      if (withFilters && dice.oneIn(4)) {
        call += " FILTER (WHERE " + of(SqlType.BOOLEAN, columns, 1) + ")";
      }
      calls.add(new Term(call, counts ? SqlType.INT : argument.type()));
    }
    return calls;
  }

  private String conditional() {
    return dice.pick(
        "CASE WHEN {BOOLEAN} THEN {same} ELSE {same} END",
        "CASE WHEN {BOOLEAN} THEN {same} WHEN {BOOLEAN} THEN {same} END",
        "COALESCE({same}, {same})",
        "NULLIF({same}, {same})");
  }

  private String literal(SqlType type) {
    return switch (type) {
      case INT -> "" + dice.between(0, 5);
      case DECIMAL -> dice.pick("0.5", "1.25", "10.0", "0.908");
      case DOUBLE -> dice.pick("0.5E0", "2E0", "12.25E0");
      case STRING -> "CAST(" + dice.pick("'a'", "'b'", "''", "'l'", "' '") + " AS STRING)";
      case BOOLEAN -> dice.pick("TRUE", "FALSE");
      case DATE -> "DATE '2024-01-31'";
      case TIMESTAMP -> "TIMESTAMP '2024-02-29 00:00:30.250'";
    };
  }

  private String template(SqlType type) {
    return switch (type) {
      case INT ->
          dice.pick(
              "({INT} + {INT})",
              "({INT} - {INT})",
              "({INT} * {n})",
              "({INT} / {n})",
              "MOD({INT}, {n})",
              "ABS({INT})",
              "SIGN({INT})",
              "(- {INT})",
              "GREATEST({INT}, {INT})",
              "CHAR_LENGTH({STRING})",
              "POSITION('l' IN {STRING})",
              "ASCII({STRING})",
              "TRY_CAST({STRING} AS INT)",
              "CAST({DECIMAL} AS BIGINT)",
              "CAST({DOUBLE} AS INT)",
              "DAYOFWEEK({DATE})",
              "WEEK({DATE})",
              "QUARTER({DATE})",
              "HOUR({TIMESTAMP})",
              "EXTRACT(DOY FROM {TIMESTAMP})",
              "TIMESTAMPDIFF(DAY, {TIMESTAMP}, {TIMESTAMP})",
              "ROUND({INT}, -1)");
      case DECIMAL ->
          dice.pick(
              "({DECIMAL} + {DECIMAL})",
              "({DECIMAL} - {INT})",
              "({DECIMAL} * {DECIMAL})",
              "({DECIMAL} / {n})",
              "({DECIMAL} / 0.7)",
              "ROUND({DECIMAL}, 1)",
              "FLOOR({DECIMAL})",
              "CEIL({DECIMAL})",
              "ABS({DECIMAL})",
              "TRUNCATE({DECIMAL}, 1)",
              "CAST({INT} AS DECIMAL(24, 3))",
              "CAST({DOUBLE} AS DECIMAL(12, 1))",
              "TRY_CAST({STRING} AS DECIMAL(6, 2))");
      case DOUBLE ->
          dice.pick(
              "({DOUBLE} + {DOUBLE})",
              "({DOUBLE} - {INT})",
              "({DOUBLE} / {n})",
              "ABS({DOUBLE})",
              "SQRT(ABS({DOUBLE}))",
              "POWER({DOUBLE}, 2)",
              "FLOOR({DOUBLE})",
              "CAST({DECIMAL} AS DOUBLE)",
              "LEAST({DOUBLE}, {DOUBLE})");
      case STRING ->
          dice.pick(
              "UPPER({STRING})",
              "LOWER({STRING})",
              "TRIM({STRING})",
              "INITCAP({STRING})",
              "({STRING} || {STRING})",
              "CONCAT_WS('-', {STRING}, {STRING})",
              "REVERSE({STRING})",
              "SUBSTRING({STRING} FROM {n} FOR {n})",
              "LPAD({STRING}, {n}, '*')",
              "LEFT({STRING}, {n})",
              "REPLACE({STRING}, 'l', {STRING})",
              "MD5({STRING})",
              "SPLIT_INDEX({STRING}, ',', 1)",
              "REGEXP_REPLACE({STRING}, '[a-e]+', '#')",
              "REGEXP_EXTRACT({STRING}, '([a-z]+)', 1)",
              "CAST({INT} AS STRING)",
              "CAST({DECIMAL} AS STRING)",
              "CAST({DATE} AS STRING)",
              "CAST({BOOLEAN} AS STRING)",
              "DATE_FORMAT({TIMESTAMP}, 'yy/MM/dd HH')");
      case BOOLEAN ->
          dice.pick(
              "({any} = {any})",
              "({any} <> {any})",
              "({any} < {any})",
              "({any} >= {any})",
              "({any} IS NULL)",
              "({any} IS NOT NULL)",
              "({any} IS DISTINCT FROM {any})",
              "({INT} > {DECIMAL})",
              "({INT} BETWEEN 1 AND {INT})",
              "({INT} IN (0, 1, {n}))",
              "({INT} NOT IN (2, 5))",
              "({STRING} LIKE '%l%')",
              "({STRING} NOT LIKE '_')",
              "({BOOLEAN} AND {BOOLEAN})",
              "({BOOLEAN} OR {BOOLEAN})",
              "(NOT {BOOLEAN})",
              "({BOOLEAN} IS NOT TRUE)");
      case DATE ->
          dice.pick(
              "({DATE} + INTERVAL '{n}' MONTH)",
              "({DATE} - INTERVAL '{n}' DAY)",
              "CAST({TIMESTAMP} AS DATE)");
      case TIMESTAMP ->
          dice.pick(
              "({TIMESTAMP} + INTERVAL '{n}' HOUR)",
              "TIMESTAMPADD(MONTH, {n}, {TIMESTAMP})",
              "FLOOR({TIMESTAMP} TO DAY)",
              "CEIL({TIMESTAMP} TO MINUTE)",
              "CAST({DATE} AS TIMESTAMP(3))");
    };
  }
}
