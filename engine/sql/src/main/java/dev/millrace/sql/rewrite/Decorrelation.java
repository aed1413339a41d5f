package dev.millrace.sql.rewrite;

import dev.millrace.api.RefusedException;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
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
    RelNode plain = Rels.mapInputs(rel, Decorrelation::unseal);
    return rel instanceof Join join
            && join.getJoinType() == JoinRelType.INNER
            && join.getCondition().isAlwaysTrue()
            && join.getRight() instanceof Aggregate summary
            && summary.getGroupCount() == 0
        ? withEmptySummary((Join) plain, summary)
        : plain;
  }

  /**
   * Calcite joins each row with the counts of a sub-query. An aggregate of a stream has no row
   * until its input has one, so the join must not wait for it.
   */
  private static RelNode withEmptySummary(Join join, Aggregate summary) {
    RelNode outer = Rels.rejoin(join, join.getLeft(), join.getRight(), List.of(), JoinRelType.LEFT);
    RexBuilder rex = Rels.rex(join);
    List<RexNode> columns = Rels.columns(outer);
    for (int call = 0; call < Rels.width(summary); call++) {
      if (summary.getAggCallList().get(call).getAggregation().getKind() == SqlKind.COUNT) {
        int column = Rels.width(join.getLeft()) + call;
        RexNode count = columns.get(column);
        RexNode absent = rex.makeCall(SqlStdOperatorTable.IS_NULL, count);
        columns.set(
            column,
            rex.makeCall(
                SqlStdOperatorTable.CASE, absent, rex.makeBigintLiteral(BigDecimal.ZERO), count));
      }
    }
    return Rels.projectAs(outer, columns, join.getRowType());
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
