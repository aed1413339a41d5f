package dev.millrace.sql.join;

import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.WindowColumn;
import dev.millrace.sql.plan.Windowing;
import dev.millrace.sql.stored.OpenWindows;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plans joins of equal windows on both their start and their end. */
final class WindowJoins {
  private WindowJoins() {}

  static @Nullable PlannedStream plan(JoinTerms terms, PlanContext context) {
    JoinTerms.Key end = keyOn(WindowColumn.Part.END, terms);
    if (end == null
        || keyOn(WindowColumn.Part.START, terms) == null
        || terms.left().updating()
        || terms.right().updating()) {
      return null;
    }
    Windowing windowing =
        Objects.requireNonNull(terms.left().column(end.left()).window()).windowing();
    if (windowing.time() == TimeKind.PROCESSING) {
      throw context.refuse(
          "A window JOIN in processing time is not supported. Window both inputs by event time.");
    }
    // Each window has tables of its own, so its end need not be in the key.
    JoinTerms keyed =
        terms.with(terms.keys().stream().filter(key -> !key.equals(end)).toList(), terms.others());
    JoinSpec spec =
        keyed.compile(
            context,
            false,
            new int[] {-1, -1},
            new long[] {StateStore.FOREVER, StateStore.FOREVER});
    JoinNode node = new JoinNode(keyed, spec);
    List<Column> columns =
        node.columns(
            (column, input) ->
                node.isPadded(input) ? column.plain() : OpenWindows.afterWaiting(column));
    int[] ends = {end.left(), end.right()};
    ZoneId zone = context.zone();
    return node.add(
        context,
        "WindowJoin",
        "window-join",
        node.layout(),
        new Shape(columns, false, new JoinNode(terms, spec).uniqueKeys()),
        () -> new WindowJoinOperator(spec, ends, new OpenWindows(windowing, zone)));
  }

  private static JoinTerms.@Nullable Key keyOn(WindowColumn.Part part, JoinTerms terms) {
    for (JoinTerms.Key key : terms.keys()) {
      Column left = terms.left().column(key.left());
      if (left.is(part)
          && Objects.equals(left.window(), terms.right().column(key.right()).window())) {
        return key;
      }
    }
    return null;
  }
}
