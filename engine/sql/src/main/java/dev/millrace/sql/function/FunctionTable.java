package dev.millrace.sql.function;

import dev.millrace.sql.function.declare.BuiltIn;
import dev.millrace.sql.function.declare.Implementation;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.jspecify.annotations.Nullable;

/** The one table of built-in functions and operators. docs/functions.md is made from it. */
public final class FunctionTable {
  /** The functions under one heading of the reference. */
  record Section(String title, List<BuiltIn> entries) {}

  static final List<Section> SECTIONS =
      List.of(
          new Section("Comparison", LogicFunctions.comparison()),
          new Section("Logic", LogicFunctions.logic()),
          new Section("Conditions", LogicFunctions.conditions()),
          new Section("Conversion and inspection", LogicFunctions.conversion()),
          new Section("Arithmetic", NumberFunctions.all()),
          new Section("Strings", StringFunctions.all()),
          new Section("Patterns", PatternFunctions.all()),
          new Section("Hashes, encodings and addresses", EncodingFunctions.all()),
          new Section("Time", TimeFunctions.all()),
          new Section("Rows, arrays and maps", CollectionFunctions.all()),
          new Section("JSON", JsonFunctions.all()),
          new Section("Aggregates", AggregateFunctions.aggregates()),
          new Section("With OVER", AggregateFunctions.overWindows()),
          new Section("In MATCH_RECOGNIZE", AggregateFunctions.matching()));

  private static final Map<String, BuiltIn> BY_NAME =
      SECTIONS.stream()
          .flatMap(section -> section.entries().stream())
          .collect(Collectors.toMap(BuiltIn::name, entry -> entry));

  private static final SqlOperatorTable OPERATORS = new OperatorLookup(BY_NAME);

  private static final List<String> NAMES =
      BY_NAME.values().stream()
          .filter(entry -> entry.operator() instanceof SqlFunction)
          .map(BuiltIn::name)
          .sorted()
          .toList();

  private FunctionTable() {}

  /** What the validator resolves calls against. */
  public static SqlOperatorTable operators() {
    return OPERATORS;
  }

  /** How validated calls become expressions, without Calcite's rewrites that change results. */
  public static SqlRexConvertletTable convertlets() {
    return new Convertlets();
  }

  /** The names of the functions, sorted. */
  public static List<String> names() {
    return NAMES;
  }

  /** Whether the functions that build JSON take this operand as JSON, and not as a string. */
  public static boolean givesJson(RexNode operand) {
    return operand instanceof RexCall call
        && List.of("JSON", "JSON_OBJECT", "JSON_ARRAY").contains(call.getOperator().getName());
  }

  /** Goes by name, since Calcite makes calls of its own operators as it rewrites expressions. */
  public static @Nullable Implementation implementation(SqlOperator operator) {
    if (operator instanceof Implementation own) {
      return own;
    }
    BuiltIn entry = BY_NAME.get(operator.getName());
    return entry == null ? null : entry.implementation();
  }
}
