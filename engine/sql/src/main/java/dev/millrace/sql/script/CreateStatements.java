package dev.millrace.sql.script;

import dev.millrace.sql.catalog.CatalogEntry;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Column;
import dev.millrace.sql.catalog.TablePath;
import dev.millrace.sql.catalog.Watermark;
import dev.millrace.sql.parser.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes the statement that would create a table or view, with its secrets hidden. */
final class CreateStatements {
  private CreateStatements() {}

  static String of(CatalogEntry entry, boolean temporary) {
    String head =
        "CREATE %s%s %s.%s.%s "
            .formatted(
                temporary ? "TEMPORARY " : "",
                entry.relation(),
                name(TablePath.CATALOG),
                name(entry.path().database()),
                name(entry.path().name()));
    if (entry instanceof CatalogEntry.View view) {
      List<String> columns =
          view.rowType().getFieldNames().stream().map(CreateStatements::name).toList();
      return head + block(columns) + "AS " + Secrets.hideIn(view.query().text()) + "\n";
    }
    return head + clauses(((CatalogEntry.Table) entry).table());
  }

  /** What follows the name and type of a column that is not physical. */
  static String extras(Column column) {
    if (column instanceof Column.Metadata metadata) {
      return "METADATA"
          + (metadata.key().equals(column.name()) ? "" : " FROM " + string(metadata.key()))
          + (metadata.virtual() ? " VIRTUAL" : "");
    }
    return column instanceof Column.Computed computed ? "AS " + computed.sql() : "";
  }

  private static String clauses(CatalogTable table) {
    List<String> elements = new ArrayList<>();
    table.columns().forEach(column -> elements.add(column(column)));
    Watermark watermark = table.watermark();
    if (watermark != null) {
      String column = name(table.columns().get(watermark.column()).name());
      elements.add("WATERMARK FOR " + column + " AS " + watermark.sql());
    }
    if (!table.primaryKey().isEmpty()) {
      elements.add(
          "CONSTRAINT %s PRIMARY KEY %s NOT ENFORCED"
              .formatted(
                  name("PK_" + String.join("_", table.primaryKey())), names(table.primaryKey())));
    }
    List<String> options = new ArrayList<>();
    new TreeMap<>(table.tableOptions().written())
        .forEach(
            (key, value) -> options.add(string(key) + " = " + string(Secrets.shown(key, value))));
    return block(elements)
        + (table.comment() == null ? "" : "COMMENT " + string(table.comment()) + "\n")
        + (table.partitionKeys().isEmpty()
            ? ""
            : "PARTITIONED BY " + names(table.partitionKeys()) + "\n")
        + (options.isEmpty() ? "" : "WITH " + block(options));
  }

  private static String column(Column column) {
    return name(column.name())
        + (column instanceof Column.Computed ? "" : " " + column.type())
        + (column instanceof Column.Physical ? "" : " " + extras(column))
        + (column.comment() == null ? "" : " COMMENT " + string(column.comment()));
  }

  private static String block(List<String> lines) {
    return "(\n  " + String.join(",\n  ", lines) + "\n)\n";
  }

  private static String names(List<String> names) {
    return names.stream().map(CreateStatements::name).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
