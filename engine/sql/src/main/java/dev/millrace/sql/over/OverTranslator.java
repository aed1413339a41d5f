package dev.millrace.sql.over;

import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.ordered.TimeOrder;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.StateDeclaration;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Translator;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.StateLayout;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/** Plans a projection with OVER calls, as one operator for each of its windows. */
public final class OverTranslator implements Translator {
  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    if (!(rel instanceof Project project) || !project.containsOver()) {
      return null;
    }
    PlannedStream stream = context.translate(project.getInput());
    PlannedStream input = stream;
    Map<Window, List<RexOver>> byWindow = new LinkedHashMap<>();
    List<RexNode> outputs = replaceCalls(project.getProjects(), Variances::expand);
    replaceCalls(
        outputs,
        call -> {
          CallPlanner.requireStreamable(call, context);
          byWindow
              .computeIfAbsent(Window.of(call, input, context), w -> new ArrayList<>())
              .add(call);
          return call;
        });
    // Windows in time order cannot read the updates that the others emit.
    List<Window> windows = new ArrayList<>(byWindow.keySet());
    windows.sort(Comparator.comparing(window -> window.time() == TimeKind.NONE));
    for (Window window : windows) {
      List<RexOver> calls =
          byWindow.getOrDefault(window, List.of()).stream()
              .distinct()
              .sorted(CallPlanner.RESULT_ORDER)
              .toList();
      int first = stream.columns().size();
      outputs =
          replaceCalls(
              outputs,
              call ->
                  calls.contains(call)
                      ? new RexInputRef(first + calls.indexOf(call), call.getType())
                      : call);
      stream = new Step(stream, window, calls, context).add(context.stateTtlMillis(rel, 0));
    }
    return context.calculate(stream, null, outputs, project.getRowType().getFieldNames());
  }

  private static List<RexNode> replaceCalls(
      List<RexNode> expressions, Function<RexOver, RexNode> replacement) {
    return new RexShuttle() {
      @Override
      public RexNode visitOver(RexOver call) {
        return replacement.apply(call);
      }
    }.apply(expressions);
  }

  /** The operator for one window. */
  private static final class Step {
    private final PlannedStream input;
    private final Window window;
    private final PlanContext context;
    private final CallPlanner planner;
    private final OverCalls calls;
    private final List<Column> keys;
    private final Column order;
    private final List<Column> results = new ArrayList<>();

    Step(PlannedStream input, Window window, List<RexOver> overs, PlanContext context) {
      this.input = input;
      this.window = window;
      this.context = context;
      planner = new CallPlanner(input, context);
      calls = planner.plan(overs, window.frame());
      keys = input.columns(window.keys());
      order = input.column(window.order().column());
      for (RexOver call : overs) {
        String label = planner.label(call);
        results.add(Column.of(label, SqlTypes.of(call.getType()), label + " OVER " + meaning()));
      }
    }

    PlannedStream add(long ttlMillis) {
      String clause =
          (keys.isEmpty() ? "" : "PARTITION BY " + Expressions.names(keys) + " ")
              + ("ORDER BY " + order.name() + " " + window.frame());
      String name = "Over(" + clause + ": " + Expressions.names(results) + ")";
      String description = "the running results of OVER (" + clause + ")";
      return window.time() == TimeKind.NONE
          ? addSorted(name, description, ttlMillis)
          : addTimed(name, description, ttlMillis);
    }

    private PlannedStream addTimed(String name, String description, long ttlMillis) {
      boolean eventTime = window.time() == TimeKind.EVENT;
      TimeOrder timeOrder =
          new TimeOrder(
              input.types(),
              window.partition(),
              eventTime ? window.order().column() : TimeOrder.PROCESSING_TIME,
              List.of());
      List<Column> waiting = eventTime || window.frame().spansTime() ? input.columns() : List.of();
      OverSchema schema =
          new OverSchema(
              meaning(),
              RowLayout.of("waiting", waiting),
              waiting.stream().filter(c -> !c.type().nullable()).map(Column::origin).toList(),
              RowLayout.of(
                  "framed",
                  window.frame().bounded() ? planner.argumentStream().columns() : List.of()),
              calls.aggregates().signatures(),
              calls.lags().stream().map(OverCalls.Lag::label).toList());
      OverCalls planned = calls;
      long ttl = window.frame().spansTime() ? StateStore.FOREVER : ttlMillis;
      return context.add(
          name,
          List.of(input.keyedBy(window.keys())),
          new Shape(withResults(input.columns()), false, input.uniqueKeys()),
          StateDeclaration.of(kind(), keys, description, schema.text(), schema::check)
              .storing(layouts()::timed),
          () -> new TimeOverOperator(timeOrder, planned, schema, ttl));
    }

    private PlannedStream addSorted(String name, String description, long ttlMillis) {
      String schema = meaning() + ", rows of " + StateLayout.describe(withResults(input.columns()));
      // Rows are emitted again long after the watermark has passed them.
      List<Column> columns =
          input.columns().stream()
              .map(c -> c.time() == TimeKind.PROCESSING ? c : c.plain())
              .toList();
      var types = input.types();
      Window planned = window;
      OverCalls plannedCalls = calls;
      OverLayouts layouts = layouts();
      List<Column> shown = results;
      return context.add(
          name,
          List.of(input.keyedBy(window.keys())),
          new Shape(withResults(columns), true, List.of()),
          StateDeclaration.exact(kind(), keys, description, schema)
              .storing(() -> layouts.sorted(shown)),
          () ->
              new SortedOverOperator(
                  types, planned.keys(), planned.order(), plannedCalls, ttlMillis));
    }

    private OverLayouts layouts() {
      return new OverLayouts(
          calls,
          input.columns(),
          window.frame().bounded() ? planner.argumentStream().columns() : List.of());
    }

    private String kind() {
      return window.frame().rows() ? "over-rows" : "over-range";
    }

    private String meaning() {
      return "(PARTITION BY %s ORDER BY %s%s %s)"
          .formatted(
              keys.isEmpty() ? "()" : StateLayout.describe(keys),
              window.time() == TimeKind.PROCESSING ? "PROCTIME()" : order.origin(),
              window.time() != TimeKind.NONE || window.order().nullsFirst() ? "" : " NULLS LAST",
              window.frame());
    }

    private List<Column> withResults(List<Column> columns) {
      List<Column> all = new ArrayList<>(columns);
      all.addAll(results);
      return all;
    }
  }
}
