package dev.millrace.sql.aggregate;

import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.Translator;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Plans GROUP BY, SELECT DISTINCT and global aggregates. Windows must have had their turn. */
public final class GroupAggregateTranslator implements Translator {
  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    if (!(rel instanceof Aggregate aggregate)) {
      return null;
    }
    PlannedStream input = context.translate(aggregate.getInput());
    AggregatePlan plan =
        new AggregatePlan(
            aggregate, input, aggregate.getGroupSet(), AggregatePlan.NO_TIME, context);
    plan.combine(() -> Scopes.SINGLE);
    AggregateLayout layout = plan.layout();
    long ttlMillis = context.stateTtlMillis(aggregate, 0);
    PlannedStream output =
        context.add(
            "GroupAggregate(" + plan.summary() + ")",
            List.of(plan.arranged().keyedBy(layout.keyColumns())),
            new Shape(
                plan.keysAndResults(),
                GroupAggregateOperator.updates(layout.aggregates()),
                List.of(ImmutableBitSet.range(layout.keyCount()))),
            plan.state("aggregate", "")
                .storing(() -> GroupAggregateOperator.tables(layout.aggregates())),
            () -> new GroupAggregateOperator(layout, ttlMillis));
    return plan.finish(output, Map.of());
  }
}
