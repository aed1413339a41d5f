package dev.millrace.sql.window;

import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.Part.Form;
import dev.millrace.runtime.layout.TableLayout;
import dev.millrace.sql.aggregate.function.AggregateParts;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.plan.Column;
import java.util.ArrayList;
import java.util.List;

/** Describes the tables of the window operators, for people who look into a snapshot. */
final class WindowLayouts {
  private WindowLayouts() {}

  static List<TableLayout> slices(Aggregates aggregates, WindowSpec spec) {
    AggregateParts parts = new AggregateParts(aggregates);
    WindowGrid grid = spec.attached() ? null : new WindowGrid(spec.windowing());
    TableLayout.Slice window = TableLayout.Slice.ofWallTime("window", 0);
    TableLayout.Slice slice =
        grid == null
            ? window
            : TableLayout.Slice.ofWallTime(
                grid.isOneSlice() ? "window" : "slice", grid.sliceWidth());
    List<TableLayout> tables = new ArrayList<>();
    addSliced("slices", slice, parts, tables);
    if (grid != null && !grid.isOneSlice()) {
      long size = spec.windowing().sizeMillis();
      addSliced("totals", TableLayout.Slice.ofWallTime("window", size), parts, tables);
      tables.add(TableLayout.values("emitted", Part.NOTHING).in(window));
    }
    return tables;
  }

  static List<TableLayout> sessions(Aggregates aggregates) {
    AggregateParts parts = new AggregateParts(aggregates);
    List<TableLayout> tables =
        new ArrayList<>(parts.shelves("", Part.wallTime(Form.ORDERED, "timeInSession")));
    tables.add(
        TableLayout.maps(
            "sessions",
            Part.group(Part.wallTime(Form.ORDERED, "end")),
            Part.group(
                Part.wallTime(Form.VARINT, "start"), Part.of(Form.VARINT, null), parts.state())));
    tables.add(TableLayout.timers("ends"));
    return tables;
  }

  static List<TableLayout> sessionRows(List<Column> columns) {
    List<TableLayout> tables = sessions(new Aggregates(List.of(), List.of(), false));
    tables.add(
        TableLayout.maps(
            "rows",
            Part.group(Part.wallTime(Form.ORDERED, "time"), Part.of(Form.ORDERED, "number")),
            Part.group(Part.of(Form.CHANGE, "change"), Column.stored("row", columns))));
    return tables;
  }

  private static void addSliced(
      String name, TableLayout.Slice slice, AggregateParts parts, List<TableLayout> tables) {
    tables.add(TableLayout.values(name, parts.state()).in(slice));
    parts.shelves(name + ": ", Part.NOTHING).forEach(shelf -> tables.add(shelf.in(slice)));
  }
}
