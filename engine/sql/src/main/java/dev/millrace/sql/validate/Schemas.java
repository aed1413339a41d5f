package dev.millrace.sql.validate;

import dev.millrace.runtime.row.Field;
import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.CatalogEntry;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.ResolvedTable;
import dev.millrace.sql.catalog.TablePath;
import dev.millrace.sql.type.SqlTypes;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.validate.SqlNameMatchers;

/** Presents the catalog to Calcite. */
final class Schemas {
  private Schemas() {}

  static CalciteSchema of(
      Catalog catalog, RelOptCluster cluster, Function<CatalogEntry.View, RelNode> expand) {
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    CalciteSchema databases = root.add(TablePath.CATALOG, new AbstractSchema());
    for (String name : catalog.databases()) {
      CalciteSchema database = databases.add(name, new AbstractSchema());
      for (CatalogEntry entry : catalog.entries(name).values()) {
        database.add(
            entry.path().name(),
            entry instanceof CatalogEntry.View view
                ? new SchemaTable(view, view::rowType, table -> expand.apply(view))
                : table(((CatalogEntry.Table) entry).table(), cluster));
      }
    }
    return root;
  }

  /** A schema whose only table has the given columns. */
  static CalciteSchema ofRow(String name, List<Field> fields, RelOptCluster cluster) {
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    root.add(
        name,
        new SchemaTable(
            name,
            () -> rowType(fields),
            table -> LogicalTableScan.create(cluster, table, List.of())));
    return root;
  }

  static SchemaTable table(CatalogTable table, RelOptCluster cluster) {
    return new SchemaTable(
        new ResolvedTable(table),
        () -> rowType(table.columns().stream().map(c -> new Field(c.name(), c.type())).toList()),
        resolved -> LogicalTableScan.create(cluster, resolved, List.of()));
  }

  static CalciteCatalogReader reader(CalciteSchema root, String database) {
    List<List<String>> searched =
        List.of(List.of(TablePath.CATALOG, database), List.of(TablePath.CATALOG), List.of());
    return new CalciteCatalogReader(
        root,
        SqlNameMatchers.withCaseSensitive(true),
        searched,
        SqlTypes.factory(),
        new CalciteConnectionConfigImpl(new Properties())) {};
  }

  private static RelDataType rowType(List<Field> fields) {
    RelDataTypeFactory.Builder row = SqlTypes.factory().builder();
    fields.forEach(field -> row.add(field.name(), SqlTypes.toCalcite(field.type())));
    return row.build();
  }
}
