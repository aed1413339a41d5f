package dev.millrace.sql.join;

import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TimeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Plans joins whose condition bounds the difference of two time attributes from both sides. */
final class IntervalJoins {
  private IntervalJoins() {}

  /**
   * What one term says about left time minus right time.
   *
   * @param exact whether the term says no more than that
   */
  private record Bound(RexNode term, int left, int right, long lower, long upper, boolean exact) {
    boolean relatesSameColumnsAs(Bound other) {
      return left == other.left && right == other.right;
    }
  }

  static @Nullable PlannedStream plan(JoinTerms terms, PlanContext context) {
    if (!terms.type().emitsPairs()) {
      return null;
    }
    List<Bound> all =
        Stream.concat(terms.keys().stream().map(JoinTerms.Key::term), terms.others().stream())
            .map(term -> bound(term, terms))
            .filter(Objects::nonNull)
            .toList();
    for (Bound first : all) {
      List<Bound> related = all.stream().filter(first::relatesSameColumnsAs).toList();
      long lower = related.stream().mapToLong(Bound::lower).max().orElseThrow();
      long upper = related.stream().mapToLong(Bound::upper).min().orElseThrow();
      if (lower != Long.MIN_VALUE && upper != Long.MAX_VALUE) {
        boolean eventTime = terms.left().column(first.left).time() == TimeKind.EVENT;
        TimeBounds bounds = new TimeBounds(eventTime, first.left, first.right, lower, upper);
        List<RexNode> covered = related.stream().filter(Bound::exact).map(Bound::term).toList();
        List<JoinTerms.Key> keys = new ArrayList<>(terms.keys());
        List<RexNode> others = new ArrayList<>(terms.others());
        keys.removeIf(key -> covered.contains(key.term()));
        others.removeAll(covered);
        return plan(terms.with(keys, others), bounds, context);
      }
    }
    return null;
  }

  private static PlannedStream plan(JoinTerms terms, TimeBounds bounds, PlanContext context) {
    Column leftTime = terms.left().column(bounds.leftColumn());
    Column rightTime = terms.right().column(bounds.rightColumn());
    if (terms.left().updating() || terms.right().updating()) {
      throw context.refuse(
          ("An interval join on '%s' and '%s' doesn't support consuming update and delete changes."
                  + " Cast a time attribute to TIMESTAMP to make it a regular join.")
              .formatted(leftTime.name(), rightTime.name()));
    }
    JoinSpec spec =
        terms.compile(
            context,
            true,
            bounds.eventTime()
                ? new int[] {bounds.leftColumn(), bounds.rightColumn()}
                : new int[] {-1, -1},
            new long[] {StateStore.FOREVER, StateStore.FOREVER});
    JoinNode node = new JoinNode(terms, spec);
    List<Column> columns =
        node.columns(
            (column, input) ->
                bounds.eventTime() || column.time() == TimeKind.PROCESSING
                    ? column.withWindow(null)
                    : column.plain());
    String range = " between %d and %d ms".formatted(bounds.lower(), bounds.upper());
    return node.add(
        context,
        "IntervalJoin[" + leftTime.name() + " - " + rightTime.name() + range + "]",
        "interval-join",
        node.layout().with("interval", leftTime.origin() + " - " + rightTime.origin() + range),
        new Shape(columns, false, node.uniqueKeys()),
        () -> new IntervalJoinOperator(spec, bounds));
  }

  private static @Nullable Bound bound(RexNode term, JoinTerms terms) {
    if (!(term instanceof RexCall call)
        || !(call.isA(SqlKind.ORDER_COMPARISON) || call.isA(SqlKind.EQUALS))) {
      return null;
    }
    TimeDifference first = TimeDifference.of(call.operands.get(0));
    TimeDifference second = TimeDifference.of(call.operands.get(1));
    int width = terms.leftWidth();
    if (first == null || second == null || first.column() < width == second.column() < width) {
      return null;
    }
    boolean leftFirst = first.column() < width;
    TimeDifference left = leftFirst ? first : second;
    TimeDifference right = leftFirst ? second : first;
    Column leftTime = terms.left().column(left.column());
    Column rightTime = terms.right().column(right.column() - width);
    if (leftTime.time() == TimeKind.NONE
        || leftTime.time() != rightTime.time()
        || leftTime.type().kind() != rightTime.type().kind()) {
      return null;
    }
    SqlKind kind = leftFirst ? call.getKind() : call.getKind().reverse();
    long least = right.least() - left.most();
    long most = right.most() - left.least();
    long lower =
        switch (kind) {
          case EQUALS, GREATER_THAN_OR_EQUAL -> least;
          case GREATER_THAN -> least + 1;
          default -> Long.MIN_VALUE;
        };
    long upper =
        switch (kind) {
          case EQUALS, LESS_THAN_OR_EQUAL -> most;
          case LESS_THAN -> most - 1;
          default -> Long.MAX_VALUE;
        };
    return new Bound(term, left.column(), right.column() - width, lower, upper, least == most);
  }
}
