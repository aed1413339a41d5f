package dev.millrace.sql.rewrite;

import dev.millrace.api.RefusedException;
import java.util.List;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/**
 * Has Calcite turn the sub-queries of one node into joins and aggregates. The parts that read no
 * outer row are sealed meanwhile, so that it neither rewrites them nor meets nodes that it does not
 * know.
 */
final class Decorrelation {
  private static final RelBuilderFactory BUILDERS =
      (cluster, schema) ->
          RelFactories.LOGICAL_BUILDER
              .create(cluster, schema)
              .transform(config -> config.withSimplify(false));

  private Decorrelation() {}

  static RelNode rewrite(RelNode rel) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addRuleCollection(
                    List.of(
                        CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
                        CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
                        CoreRules.JOIN_SUB_QUERY_TO_CORRELATE))
                .build());
    planner.setRoot(sealBelow(rel));
    RelBuilder builder = BUILDERS.create(rel.getCluster(), null);
    RelNode plain = RelDecorrelator.decorrelateQuery(planner.findBestExp(), builder);
    return Rels.castTo(unseal(plain), rel.getRowType());
  }

  private static RelNode sealBelow(RelNode rel) {
    return Rels.mapInputs(rel, Decorrelation::seal)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitSubQuery(RexSubQuery subQuery) {
                RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subQuery);
                return visited.clone(seal(visited.rel));
              }
            });
  }

  private static RelNode seal(RelNode rel) {
    return Correlation.isClosed(rel) && !isOneRow(rel) ? new Sealed(rel) : sealBelow(rel);
  }

  /** Left in sight, since a scalar sub-query of one row needs no check that it has only one. */
  private static boolean isOneRow(RelNode rel) {
    return rel instanceof Project
        ? isOneRow(rel.getInput(0))
        : rel instanceof Aggregate aggregate && aggregate.getGroupCount() == 0;
  }

  private static RelNode unseal(RelNode rel) {
    if (rel instanceof Sealed sealed) {
      return sealed.content;
    }
    if (rel instanceof Correlate || SubQueries.hasSubQuery(rel)) {
      throw new RefusedException(
          "This correlated sub-query cannot be turned into a join. Write it as a join, or refer to"
              + " the outer query only in its WHERE clause.");
    }
    return Rels.mapInputs(rel, Decorrelation::unseal);
  }

  private static final class Sealed extends AbstractRelNode {
    final RelNode content;

    Sealed(RelNode content) {
      super(content.getCluster(), content.getTraitSet());
      this.content = content;
      this.rowType = content.getRowType();
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
      return super.explainTerms(writer).item("content", content.getId());
    }
  }
}
