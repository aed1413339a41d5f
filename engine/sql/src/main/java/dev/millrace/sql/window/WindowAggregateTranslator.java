package dev.millrace.sql.window;

import dev.millrace.sql.aggregate.AggregateLayout;
import dev.millrace.sql.aggregate.AggregatePlan;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.Translator;
import dev.millrace.sql.plan.WindowColumn.Part;
import dev.millrace.sql.plan.Windowing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Plans an aggregation that groups by window_start and window_end. */
public final class WindowAggregateTranslator implements Translator {
  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    if (!(rel instanceof Aggregate aggregate)) {
      return null;
    }
    WindowedInput input = WindowedInput.of(aggregate, context);
    return input == null ? null : translate(aggregate, input, context);
  }

  private static PlannedStream translate(
      Aggregate aggregate, WindowedInput input, PlanContext context) {
    WindowColumns windows = input.windows();
    // The end of an attached window need not tell its start, so that is a key like any other.
    Map<Integer, Part> made = new HashMap<>(input.parts());
    made.values().removeIf(part -> input.attached() && part == Part.START);
    ImmutableBitSet keys = aggregate.getGroupSet().except(ImmutableBitSet.of(made.keySet()));
    AggregatePlan plan =
        new AggregatePlan(aggregate, input.stream(), keys, input.timeColumn(), context);
    int keyCount = plan.layout().keyCount();
    WindowSpec spec =
        new WindowSpec(windows.windowing(), context.zone(), keyCount, input.attached());
    boolean sessions = !input.attached() && windows.windowing().kind() == Windowing.Kind.SESSION;
    if (sessions || !(input.attached() || new WindowGrid(spec.windowing()).isOneSlice())) {
      plan.layout().aggregates().requireMerge();
    }
    if (!sessions && !spec.inProcessingTime()) {
      plan.combine(() -> new SliceScopes(spec, new RowTimes(spec)));
    }

    List<Column> columns = plan.keysAndResults();
    for (int key : keys) {
      if (input.parts().containsKey(key)) {
        columns.set(plan.keyPosition(key), windows.column(Part.START));
      }
    }
    int start = columns.size();
    columns.addAll(windows.all());
    Map<Integer, Integer> places = new HashMap<>();
    made.forEach((key, part) -> places.put(key, start + part.ordinal()));

    AggregateLayout layout = plan.layout();
    ImmutableBitSet uniqueKey = ImmutableBitSet.range(keyCount).set(start + Part.END.ordinal());
    PlannedStream output =
        context.add(
            "WindowAggregate(" + windows.description() + "; " + plan.summary() + ")",
            List.of(plan.arranged().keyedBy(layout.keyColumns())),
            new Shape(columns, false, List.of(uniqueKey)),
            plan.state("window-aggregate", windows.description())
                .storing(
                    () ->
                        sessions
                            ? WindowLayouts.sessions(layout.aggregates())
                            : WindowLayouts.slices(layout.aggregates(), spec)),
            () ->
                sessions
                    ? SessionAggregation.operator(layout, spec)
                    : SliceAggregation.operator(layout, spec));
    return plan.finish(output, places);
  }
}
