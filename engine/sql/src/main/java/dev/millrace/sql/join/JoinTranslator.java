package dev.millrace.sql.join;

import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.TemporalJoin;
import dev.millrace.sql.plan.Translator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.jspecify.annotations.Nullable;

/** Plans a join as the kind that its condition allows and that keeps the least state. */
public final class JoinTranslator implements Translator {
  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    if (!(rel instanceof Join join)) {
      return null;
    }
    JoinTerms terms =
        JoinTerms.of(
            typeOf(join, context),
            context.translate(join.getLeft()),
            context.translate(join.getRight()),
            RelOptUtil.conjunctions(join.getCondition()));
    if (join instanceof TemporalJoin temporal) {
      return TemporalJoins.plan(temporal, terms, context);
    }
    PlannedStream planned = WindowJoins.plan(terms, context);
    if (planned == null) {
      planned = IntervalJoins.plan(terms, context);
    }
    return planned != null ? planned : RegularJoins.plan(join, terms, context);
  }

  private static JoinType typeOf(Join join, PlanContext context) {
    return switch (join.getJoinType()) {
      case INNER, LEFT, RIGHT, FULL, SEMI, ANTI -> JoinType.valueOf(join.getJoinType().name());
      default ->
          throw context.refuse(
              join.getJoinType()
                  + " JOIN is not supported. Use an inner, left, right or full join.");
    };
  }
}
