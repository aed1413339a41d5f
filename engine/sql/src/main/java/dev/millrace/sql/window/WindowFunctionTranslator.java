package dev.millrace.sql.window;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.catalog.WindowCall;
import dev.millrace.sql.catalog.WindowFunctions;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.StateDeclaration;
import dev.millrace.sql.plan.Translator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Plans a window table function whose rows are wanted one by one. */
public final class WindowFunctionTranslator implements Translator {
  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    WindowCall call = WindowFunctions.of(rel).orElse(null);
    if (call == null) {
      return null;
    }
    PlannedStream input = context.translate(rel.getInput(0));
    WindowColumns windows = WindowColumns.of(call, input, context);
    WindowSpec spec = new WindowSpec(windows.windowing(), context.zone(), call.timeColumn(), false);
    if (input.updating() && spec.inProcessingTime()) {
      throw context.refuse(
          call.kind()
              + " in processing time would put a row and its retraction in different windows."
              + " Use an event-time column, or an input that has only inserts.");
    }
    if (call.kind() == WindowCall.Kind.SESSION) {
      return sessions(call, input, windows, spec, context);
    }
    List<Column> columns = new ArrayList<>();
    input.columns().forEach(column -> columns.add(column.withWindow(null)));
    columns.addAll(windows.all());
    int end = input.columns().size() + 1;
    List<ImmutableBitSet> uniqueKeys =
        input.uniqueKeys().stream()
            .map(key -> call.kind() == WindowCall.Kind.TUMBLE ? key : key.set(end))
            .toList();
    return context.add(
        "Window(" + windows.description() + ")",
        List.of(input.forward()),
        new Shape(columns, input.updating(), uniqueKeys),
        () -> new AssignWindowsOperator(spec));
  }

  private static PlannedStream sessions(
      WindowCall call,
      PlannedStream input,
      WindowColumns windows,
      WindowSpec spec,
      PlanContext context) {
    int[] keys =
        call.partitionKeys().stream()
            .sorted(Comparator.comparing(key -> input.column(key).origin()))
            .mapToInt(Integer::intValue)
            .toArray();
    // The rows wait while the watermark passes them, so their own time is no attribute any more.
    List<Column> columns = new ArrayList<>(input.columns().stream().map(Column::plain).toList());
    columns.addAll(windows.all());
    String schema =
        input.columns().stream()
            .map(column -> column.origin() + " " + column.type().withNullable(true))
            .collect(Collectors.joining(", ", "rows of (", ") in " + windows.description()));
    List<DataType> types = input.types();
    return context.add(
        "Window(" + windows.description() + ")",
        List.of(input.keyedBy(keys)),
        new Shape(columns, input.updating(), List.of()),
        StateDeclaration.exact(
                "session", input.columns(keys), "rows waiting in " + windows.description(), schema)
            .storing(() -> WindowLayouts.sessionRows(input.columns())),
        () -> SessionAssignment.operator(types, keys, spec));
  }
}
