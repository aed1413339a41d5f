package dev.millrace.sql.window;

import dev.millrace.sql.aggregate.AggregatePlan;
import dev.millrace.sql.catalog.WindowCall;
import dev.millrace.sql.catalog.WindowFunctions;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.WindowColumn;
import dev.millrace.sql.plan.WindowColumn.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The input of an aggregation that groups by the start and end of a window.
 *
 * @param stream has the columns of the aggregation's input, and perhaps more after them
 * @param parts the group keys that are window columns
 * @param timeColumn the rows' time; if attached, the end of their window
 * @param attached whether the rows have been given their windows already
 */
record WindowedInput(
    PlannedStream stream,
    WindowColumns windows,
    Map<Integer, Part> parts,
    int timeColumn,
    boolean attached) {

  /** Null if the aggregation is not one by windows. */
  static @Nullable WindowedInput of(Aggregate aggregate, PlanContext context) {
    WindowedInput unassigned = unassigned(aggregate, context);
    return unassigned != null ? unassigned : attached(aggregate, context);
  }

  /** Looks beneath a window function, so that a row is added once and not once for each window. */
  private static @Nullable WindowedInput unassigned(Aggregate aggregate, PlanContext context) {
    RelNode top = aggregate.getInput();
    RelNode below = top instanceof Project project ? project.getInput() : top;
    RexNode condition = below instanceof Filter filter ? filter.getCondition() : null;
    RelNode function = condition == null ? below : below.getInput(0);
    WindowCall call = WindowFunctions.of(function).orElse(null);
    if (call == null) {
      return null;
    }
    List<RexNode> projections =
        new ArrayList<>(
            top instanceof Project project
                ? project.getProjects()
                : top.getCluster().getRexBuilder().identityProjects(top.getRowType()));
    int width = function.getInput(0).getRowType().getFieldCount();
    Map<Integer, Part> parts = new HashMap<>();
    for (int key : aggregate.getGroupSet()) {
      if (projections.get(key) instanceof RexInputRef column && column.getIndex() >= width) {
        parts.put(key, Part.values()[column.getIndex() - width]);
      }
    }
    ImmutableBitSet keys = aggregate.getGroupSet().except(ImmutableBitSet.of(parts.keySet()));
    ImmutableBitSet read = keys.union(readByCalls(aggregate));
    List<RexNode> needed = read.asList().stream().map(projections::get).toList();
    if (!groupsByWindow(aggregate, parts)
        || RexOver.containsOver(projections, null)
        || RelOptUtil.InputFinder.bits(needed, condition).length() > width
        || (call.kind() == WindowCall.Kind.SESSION
            && !groupsByPartition(aggregate, call, keys, projections))) {
      return null;
    }
    PlannedStream source = context.translate(function.getInput(0));
    WindowColumns windows = WindowColumns.of(call, source, context);
    // The window's columns do not exist yet; the time stands in for whatever is not read.
    RexNode time = RexInputRef.of(call.timeColumn(), function.getInput(0).getRowType());
    for (int i = 0; i < projections.size(); i++) {
      projections.set(i, read.get(i) ? projections.get(i) : time);
    }
    List<String> names = new ArrayList<>(top.getRowType().getFieldNames());
    projections.add(time);
    names.add(source.column(call.timeColumn()).name());
    PlannedStream stream = context.calculate(source, condition, projections, names);
    boolean timed = windows.windowing().time() == TimeKind.EVENT;
    return new WindowedInput(
        stream, windows, parts, timed ? names.size() - 1 : AggregatePlan.NO_TIME, false);
  }

  private static ImmutableBitSet readByCalls(Aggregate aggregate) {
    return ImmutableBitSet.of(
        RelOptUtil.getAllFields2(ImmutableBitSet.of(), aggregate.getAggCallList()));
  }

  private static boolean groupsByPartition(
      Aggregate aggregate, WindowCall call, ImmutableBitSet keys, List<RexNode> projections) {
    Set<Integer> columns =
        keys.asList().stream()
            .map(key -> projections.get(key) instanceof RexInputRef column ? column.getIndex() : -1)
            .collect(Collectors.toSet());
    return aggregate.getGroupSets().size() == 1 && columns.equals(Set.copyOf(call.partitionKeys()));
  }

  private static @Nullable WindowedInput attached(Aggregate aggregate, PlanContext context) {
    PlannedStream stream = context.translate(aggregate.getInput());
    int end = stream.windowColumn(Part.END, aggregate.getGroupSet());
    if (end < 0) {
      return null;
    }
    WindowColumn mark = Objects.requireNonNull(stream.column(end).window());
    Map<Integer, Part> parts = new HashMap<>();
    for (int key : aggregate.getGroupSet()) {
      WindowColumn other = stream.column(key).window();
      if (other != null && other.windowing().equals(mark.windowing())) {
        parts.put(key, other.part());
      }
    }
    // Only a watermark can tell that all rows of an earlier operator's window have come.
    return mark.windowing().time() == TimeKind.EVENT && groupsByWindow(aggregate, parts)
        ? new WindowedInput(stream, WindowColumns.of(stream.column(end), mark), parts, end, true)
        : null;
  }

  private static boolean groupsByWindow(Aggregate aggregate, Map<Integer, Part> parts) {
    ImmutableBitSet columns = ImmutableBitSet.of(parts.keySet());
    return parts.containsValue(Part.START)
        && parts.containsValue(Part.END)
        && aggregate.getGroupSets().stream().allMatch(set -> set.contains(columns));
  }
}
