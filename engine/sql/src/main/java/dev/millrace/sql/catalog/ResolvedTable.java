package dev.millrace.sql.catalog;

import org.apache.calcite.rel.core.TableScan;

/**
 * What the table of a {@link TableScan} unwraps to. The scan's fields are all declared columns.
 *
 * @param table with this scan's OPTIONS hints applied
 */
public record ResolvedTable(CatalogTable table) {
  public static ResolvedTable of(TableScan scan) {
    return scan.getTable().unwrapOrThrow(ResolvedTable.class);
  }
}
