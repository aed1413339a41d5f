package dev.millrace.sql.rank;

import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.Part.Form;
import dev.millrace.runtime.layout.TableLayout;
import dev.millrace.sql.plan.Column;
import java.util.List;

/** Describes the tables of the ranking operators, for people who look into a snapshot. */
record RankLayouts(List<Column> columns) {
  private static final Part SORT_KEY = Part.of(Form.REST, null);
  private static final TableLayout ENDS = TableLayout.values("ends", Part.of(Form.FIXED, null));

  List<TableLayout> allRows(RankSpec spec) {
    return List.of(
        TableLayout.maps(
            spec.layout().table(),
            Part.group(Part.of(Form.RANK, null), row().named("row")),
            Part.group(Part.number("copies"), Part.of(Form.VARINT, null))),
        ENDS);
  }

  List<TableLayout> counts() {
    return List.of(TableLayout.values("counts", Part.number("rows")));
  }

  List<TableLayout> bestRows() {
    return List.of(TableLayout.maps("best", SORT_KEY, row()), ENDS);
  }

  List<TableLayout> bestInWindows() {
    return List.of(bestRows().get(0).in(TableLayout.Slice.ofWallTime("window", 0)));
  }

  List<TableLayout> earliestRow() {
    return List.of(
        TableLayout.values("waiting", Part.group(Part.of(Form.FIXED, null), row())),
        TableLayout.values("emitted", Part.NOTHING),
        TableLayout.timers("due"));
  }

  List<TableLayout> sortedByTime() {
    return List.of(
        TableLayout.maps("waiting", SORT_KEY, row()),
        TableLayout.values("last-emitted", Part.instant(Form.FIXED, "time")),
        TableLayout.timers("due"));
  }

  private Part row() {
    return Column.stored(null, columns);
  }
}
