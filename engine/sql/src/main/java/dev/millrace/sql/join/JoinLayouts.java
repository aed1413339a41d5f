package dev.millrace.sql.join;

import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.Part.Form;
import dev.millrace.runtime.layout.TableLayout;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.stored.RowLayout;
import java.util.ArrayList;
import java.util.List;

/** Describes the tables of the joins, for people who look into a snapshot. */
record JoinLayouts(JoinTerms terms, JoinSpec spec) {
  private static final Part TIME = Part.instant(Form.ORDERED, "time");

  /** The kind is the one in the state's id. */
  List<TableLayout> of(String kind) {
    if (kind.equals("temporal-join")) {
      Part change = Part.of(Form.CHANGE, "change");
      return List.of(
          TableLayout.maps(
              "waiting", Part.group(TIME, Part.of(Form.REST, null)), Part.group(change, row(0))),
          TableLayout.maps("versions", Part.group(TIME), Part.group(change, row(1))),
          TableLayout.timers("due"));
    }
    Part counts = Part.group(Part.number("copies"), Part.number("partners"), Part.number("alone"));
    List<TableLayout> tables = new ArrayList<>();
    for (int input = 0; input < 2; input++) {
      RowLayout layout = spec.side(input).layout();
      if (kind.equals("interval-join")) {
        tables.add(TableLayout.maps(layout.table(), Part.group(TIME, row(input)), counts));
        tables.add(TableLayout.timers(layout.name() + "-expiry"));
      } else {
        TableLayout rows = TableLayout.maps(layout.table(), Part.group(row(input)), counts);
        tables.add(
            kind.equals("window-join") ? rows.in(TableLayout.Slice.ofWallTime("window", 0)) : rows);
        if (kind.equals("join") && RowPacks.suit(spec, input)) {
          Part pack =
              Part.of(Form.REPEATED, "rows", Part.of(Form.SIZED, "row", row(input).parts()));
          tables.add(
              TableLayout.maps(RowPacks.table(layout), Part.of(Form.REST, null), Part.group(pack)));
        }
      }
    }
    return tables;
  }

  private Part row(int input) {
    return Column.stored("row", terms.stream(input).columns(spec.side(input).stored()));
  }
}
