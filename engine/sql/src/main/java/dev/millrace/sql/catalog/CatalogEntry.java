package dev.millrace.sql.catalog;

import dev.millrace.sql.parser.Fragment;
import dev.millrace.sql.parser.Statement.Relation;
import dev.millrace.sql.parser.TableSyntax;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** What a name in a database stands for. */
public sealed interface CatalogEntry {
  TablePath path();

  Relation relation();

  CatalogEntry withPath(TablePath renamed);

  /** A table, with the clauses from which LIKE and ALTER TABLE derive others. */
  record Table(CatalogTable table, TableSyntax syntax) implements CatalogEntry {
    @Override
    public TablePath path() {
      return table.path();
    }

    @Override
    public Relation relation() {
      return Relation.TABLE;
    }

    @Override
    public Table withPath(TablePath renamed) {
      return new Table(table.withPath(renamed), syntax);
    }
  }

  /**
   * A view. Its query is resolved anew at each use.
   *
   * @param queryColumns what the query called the columns when the view was created
   * @param database the one that was in use then
   */
  record View(
      TablePath path,
      RelDataType rowType,
      List<String> queryColumns,
      Fragment query,
      String database)
      implements CatalogEntry {
    @Override
    public Relation relation() {
      return Relation.VIEW;
    }

    @Override
    public View withPath(TablePath renamed) {
      return new View(renamed, rowType, queryColumns, query, database);
    }
  }
}
