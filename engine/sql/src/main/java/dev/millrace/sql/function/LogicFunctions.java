package dev.millrace.sql.function;

import static dev.millrace.sql.function.declare.BuiltIn.function;
import static dev.millrace.sql.function.declare.BuiltIn.standard;
import static dev.millrace.sql.function.operation.Comparing.not;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.function.declare.BuiltIn;
import dev.millrace.sql.function.declare.Call;
import dev.millrace.sql.function.declare.Implementation;
import dev.millrace.sql.function.declare.Result;
import dev.millrace.sql.function.term.Term;
import dev.millrace.sql.function.term.Terms;
import dev.millrace.sql.function.term.Value;
import dev.millrace.sql.type.Casts;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Comparisons, logic, conditions and conversions. */
final class LogicFunctions {
  private LogicFunctions() {}

  static List<BuiltIn> comparison() {
    return List.of(
        test(
            SqlStdOperatorTable.EQUALS,
            "a = b",
            "Equal. Rows, arrays and maps compare by members.",
            LogicFunctions::equal),
        test(SqlStdOperatorTable.NOT_EQUALS, "a <> b", "Not equal.", call -> not(equal(call))),
        test(
            SqlStdOperatorTable.LESS_THAN,
            "a < b",
            "Less. Strings compare by code points.",
            call -> call.comparing().less(call.value(0), call.value(1))),
        test(
            SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
            "a <= b",
            "Less or equal.",
            call -> call.comparing().atMost(call.value(0), call.value(1))),
        test(
            SqlStdOperatorTable.GREATER_THAN,
            "a > b",
            "Greater.",
            call -> call.comparing().less(call.value(1), call.value(0))),
        test(
            SqlStdOperatorTable.GREATER_THAN_OR_EQUAL,
            "a >= b",
            "Greater or equal.",
            call -> call.comparing().atMost(call.value(1), call.value(0))),
        test(
            SqlStdOperatorTable.IS_NULL,
            "a IS NULL",
            "Whether it is NULL.",
            call -> Terms.isNull(call.term(0))),
        test(
            SqlStdOperatorTable.IS_NOT_NULL,
            "a IS NOT NULL",
            "Whether it has a value.",
            call -> not(Terms.isNull(call.term(0)))),
        test(
            SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
            "a IS NOT DISTINCT FROM b",
            "Equal, or both NULL.",
            LogicFunctions::same),
        test(
            SqlStdOperatorTable.IS_DISTINCT_FROM,
            "a IS DISTINCT FROM b",
            "Not equal, where NULL equals only NULL.",
            call -> not(same(call))),
        standard(
            SqlStdOperatorTable.BETWEEN,
            "a [NOT] BETWEEN [SYMMETRIC] low AND high",
            "BOOLEAN",
            "Within both bounds. SYMMETRIC takes them in either order.",
            null),
        standard(
            SqlStdOperatorTable.IN,
            "a [NOT] IN (b, ...)",
            "BOOLEAN",
            "Equal to one of the values.",
            null));
  }

  static List<BuiltIn> logic() {
    return List.of(
        test(
            SqlStdOperatorTable.AND,
            "a AND b",
            "FALSE if either is, else NULL if either is. Stops at the first FALSE.",
            call -> Terms.and(call.castAll(DataType.BOOLEAN))),
        test(
            SqlStdOperatorTable.OR,
            "a OR b",
            "TRUE if either is, else NULL if either is. Stops at the first TRUE.",
            call -> Terms.or(call.castAll(DataType.BOOLEAN))),
        test(
            SqlStdOperatorTable.NOT,
            "NOT a",
            "The opposite; NULL stays NULL.",
            call -> not(call.term(0))),
        test(
            SqlStdOperatorTable.IS_TRUE,
            "a IS TRUE",
            "TRUE only for TRUE.",
            call -> truth(call, false)),
        test(
            SqlStdOperatorTable.IS_NOT_TRUE,
            "a IS NOT TRUE",
            "TRUE for FALSE and NULL.",
            call -> not(truth(call, false))),
        test(
            SqlStdOperatorTable.IS_FALSE,
            "a IS FALSE",
            "TRUE only for FALSE.",
            call -> not(truth(call, true))),
        test(
            SqlStdOperatorTable.IS_NOT_FALSE,
            "a IS NOT FALSE",
            "TRUE for TRUE and NULL.",
            call -> truth(call, true)),
        standard(
            SqlStdOperatorTable.IS_UNKNOWN,
            "a IS [NOT] UNKNOWN",
            "BOOLEAN",
            "IS NULL, for a BOOLEAN.",
            null));
  }

  static List<BuiltIn> conditions() {
    Result firstPresent =
        Result.COMMON.nullableIf(
            operands -> operands.types(0).stream().allMatch(DataType::nullable));
    return List.of(
        standard(
            SqlStdOperatorTable.CASE,
            "CASE WHEN condition THEN a ... [ELSE b] END; CASE value WHEN candidate, ... THEN a ... [ELSE b] END",
            "the common type",
            "The result of the first branch that applies. Only that result is evaluated.",
            LogicFunctions::choice),
        function(
            "IF(BOOLEAN condition, ANY a, ANY b)",
            Result.derived("the common type", operands -> Casts.common(operands.types(1))),
            "`a` if the condition is TRUE, else `b`.",
            LogicFunctions::choice),
        function(
            "COALESCE(ANY a, ...)",
            firstPresent,
            "The first value that is not NULL.",
            call -> Terms.coalesce(call.castAll(call.type()))),
        function(
            "IFNULL(ANY a, ANY b)",
            firstPresent,
            "`a`, or `b` if `a` is NULL.",
            call -> Terms.coalesce(call.castAll(call.type()))),
        function(
            "NULLIF(ANY a, ANY b)",
            Result.FIRST.orNull(),
            "NULL if the two are equal, else `a`.",
            call -> Terms.choice(equal(call), Terms.nullOf(call.term(0).type()), call.term(0))),
        function(
            "GREATEST(ANY a, ...)",
            Result.COMMON,
            "The largest value; NULL if any is.",
            call -> extreme(call, call.castAll(call.type()), true)),
        function(
            "LEAST(ANY a, ...)",
            Result.COMMON,
            "The smallest value; NULL if any is.",
            call -> extreme(call, call.castAll(call.type()), false)));
  }

  static List<BuiltIn> conversion() {
    return List.of(
        standard(
            new CastOperator("CAST", SqlKind.CAST),
            "CAST(value AS type)",
            "the type",
            "Converts a value. One that cannot be read fails the job.",
            call -> call.cast(0, call.type())),
        standard(
            new CastOperator("TRY_CAST", SqlKind.SAFE_CAST),
            "TRY_CAST(value AS type)",
            "the type",
            "Converts a value, or gives NULL if it cannot be read.",
            call -> Terms.attempt(call.term(0), call.cast(0, call.type()))),
        function(
            "TYPEOF(ANY value [, BOOLEAN inFull])",
            Result.STRING.orNull(),
            "The name of the value's type; in full, STRING and BYTES show their length.",
            LogicFunctions::typeName),
        function("CURRENT_DATABASE()", Result.STRING, "The name of the database in use.", null));
  }

  private static BuiltIn test(
      SqlOperator operator, String syntax, String description, Implementation body) {
    return standard(operator, syntax, "BOOLEAN", description, body);
  }

  private static Term equal(Call call) {
    return call.comparing().equal(call.value(0), call.value(1));
  }

  private static Term same(Call call) {
    return call.comparing().same(call.value(0), call.value(1));
  }

  private static Term truth(Call call, boolean forNull) {
    return Terms.orElse(call.cast(0, DataType.BOOLEAN), forNull);
  }

  private static Term choice(Call call) {
    List<Term> operands = new ArrayList<>();
    for (int i = 0; i < call.count(); i++) {
      boolean condition = i % 2 == 0 && i < call.count() - 1;
      operands.add(call.cast(i, condition ? DataType.BOOLEAN : call.type()));
    }
    return Terms.choice(operands);
  }

  /** Compares in pairs, so that a long list does not nest deeply. */
  private static Term extreme(Call call, List<Term> values, boolean largest) {
    if (values.size() == 1) {
      return values.get(0);
    }
    int half = values.size() / 2;
    Term left = extreme(call, values.subList(0, half), largest);
    Term right = extreme(call, values.subList(half, values.size()), largest);
    Term less = call.comparing().less(new Value(left, call.type()), new Value(right, call.type()));
    return Terms.choice(
        List.of(
            less,
            largest ? right : left,
            not(less),
            largest ? left : right,
            Terms.nullOf(left.type())));
  }

  private static Term typeName(Call call) {
    Term name = Value.string(call.type(0).toString()).term();
    return call.count() == 1
        ? name
        : Terms.choice(
            call.cast(1, DataType.BOOLEAN), Value.string(inFull(call.type(0))).term(), name);
  }

  private static String inFull(DataType type) {
    // Outside the quoted names of fields.
    String outside = "(?=[^`]*(?:`[^`]*`[^`]*)*$)";
    return type.toString()
        .replaceAll("STRING" + outside, "VARCHAR(" + DataType.UNLIMITED + ")")
        .replaceAll("BYTES" + outside, "VARBINARY(" + DataType.UNLIMITED + ")");
  }
}
