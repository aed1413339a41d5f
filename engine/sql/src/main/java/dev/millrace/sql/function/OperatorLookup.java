package dev.millrace.sql.function;

import dev.millrace.sql.function.declare.BuiltIn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.jspecify.annotations.Nullable;

/** Finds functions in the table, in any letter case, and the rest of the grammar in Calcite's. */
record OperatorLookup(Map<String, BuiltIn> entries) implements SqlOperatorTable {
  /** Functions that the validator itself writes into a query. */
  private static final Set<String> IMPLIED = Set.of("PREV", "NEXT", "SINGLE_VALUE", "$SUM0");

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    if (!name.isSimple()) {
      return;
    }
    BuiltIn entry = entries.get(name.getSimple().toUpperCase(Locale.ROOT));
    if (syntax == SqlSyntax.FUNCTION && entry != null && entry.operator() instanceof SqlFunction) {
      found.add(entry.operator());
      return;
    }
    List<SqlOperator> standard = new ArrayList<>();
    SqlStdOperatorTable.instance()
        .lookupOperatorOverloads(name, category, syntax, standard, matcher);
    standard.stream()
        .filter(known -> !(known instanceof SqlFunction) || IMPLIED.contains(known.getName()))
        .forEach(found::add);
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return entries.values().stream().map(BuiltIn::operator).toList();
  }
}
