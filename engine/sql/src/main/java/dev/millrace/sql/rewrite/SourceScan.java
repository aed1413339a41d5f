package dev.millrace.sql.rewrite;

import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.type.SqlTypes;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** Reads some of a table's physical and metadata columns, and its event-time column. */
public final class SourceScan extends AbstractRelNode {
  private final CatalogTable source;
  private final List<Integer> columns;

  SourceScan(RelOptCluster cluster, CatalogTable source, List<Integer> columns) {
    super(cluster, cluster.traitSet());
    this.source = source;
    this.columns = List.copyOf(columns);
  }

  public CatalogTable source() {
    return source;
  }

  /** Indexes among the table's declared columns. */
  public List<Integer> columns() {
    return columns;
  }

  @Override
  protected RelDataType deriveRowType() {
    return getCluster()
        .getTypeFactory()
        .createStructType(
            columns.stream().map(i -> SqlTypes.toCalcite(source.columns().get(i).type())).toList(),
            columns.stream().map(i -> source.columns().get(i).name()).toList());
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    // The table is compared with its options, but prints only its name.
    return super.explainTerms(writer).item("table", source).item("columns", columns);
  }
}
