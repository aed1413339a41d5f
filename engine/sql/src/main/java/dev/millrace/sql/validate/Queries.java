package dev.millrace.sql.validate;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;

/** Makes up syntax trees. */
final class Queries {
  private Queries() {}

  static SqlSelect select(SqlNodeList items, SqlNode from) {
    return new SqlSelect(
        items.getParserPosition(),
        null,
        items,
        from,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
