package dev.millrace.sql.validate;

import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.expression.ExpressionCompiler;
import dev.millrace.sql.type.SqlTypes;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** Makes Calcite's planning context without the parts that generate code, which slow a launch. */
final class Clusters {
  private Clusters() {}

  static RelOptCluster create(Settings settings) {
    HepPlanner planner = new HepPlanner(HepProgram.builder().build());
    planner.setExecutor(new ExpressionCompiler(settings.zone()).executor());
    RelOptCluster cluster = RelOptCluster.create(planner, SqlTypes.rexBuilder());
    cluster.setMetadataQuerySupplier(
        () ->
            new RelMetadataQuery(
                new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE)));
    return cluster;
  }
}
