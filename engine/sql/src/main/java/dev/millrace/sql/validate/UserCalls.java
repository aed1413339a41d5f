package dev.millrace.sql.validate;

import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.parser.Name;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.udf.UserOperator;
import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Binds calls to user functions. {@code TABLE(f(x))} becomes UNNEST of the array of its rows. */
final class UserCalls {
  private final Catalog catalog;
  private final Settings settings;
  private final String database;
  private final Place place;

  UserCalls(Catalog catalog, Settings settings, String database, Place place) {
    this.catalog = catalog;
    this.settings = settings;
    this.database = database;
    this.place = place;
  }

  List<String> names() {
    return catalog.functions().names();
  }

  /** Returns the node itself unless it is a table function in a FROM clause. */
  SqlNode bind(SqlNode node) {
    SqlNode table = node.getKind() == SqlKind.LATERAL ? ((SqlCall) node).operand(0) : node;
    if (table.getKind() == SqlKind.COLLECTION_TABLE
        && ((SqlCall) table).operand(0) instanceof SqlBasicCall call) {
      SqlOperator function = find(call);
      if (function instanceof UserOperator user && user.givesRows()) {
        call.setOperator(function);
        return SqlStdOperatorTable.UNNEST.createCall(table.getParserPosition(), call);
      } else if (function != null) {
        throw place
            .of(call)
            .refuse(
                "'%s' gives a value, not a table. Call it in SELECT."
                    .formatted(function.getName()));
      }
    } else if (node instanceof SqlBasicCall call) {
      SqlOperator function = find(call);
      if (function instanceof UserOperator user && user.givesRows()) {
        throw place
            .of(call)
            .refuse(
                "'%1$s' gives a table. Write FROM t, LATERAL TABLE(%1$s(...))."
                    .formatted(function.getName()));
      } else if (function != null) {
        call.setOperator(function);
      }
    }
    return node;
  }

  private @Nullable SqlOperator find(SqlCall call) {
    if (!(call.getOperator() instanceof SqlUnresolvedFunction function)) {
      return null;
    }
    List<String> name = function.getNameAsId().names;
    SqlOperator found =
        catalog.functions().find(name, database, settings.get(Settings.JOB_PARAMETERS, ""), place);
    if (found != null && name.size() > 2) {
      Catalog.checkCatalog(new Name(name, place.of(call)), name.subList(0, name.size() - 2));
    }
    return found;
  }
}
