package dev.millrace.sql.over;

import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.Part.Form;
import dev.millrace.runtime.layout.TableLayout;
import dev.millrace.sql.aggregate.function.AggregateParts;
import dev.millrace.sql.ordered.OrderedOperator;
import dev.millrace.sql.plan.Column;
import java.util.ArrayList;
import java.util.List;

/** Describes the tables of the OVER operators, for people who look into a snapshot. */
record OverLayouts(OverCalls calls, List<Column> rows, List<Column> arguments) {
  List<TableLayout> timed() {
    List<TableLayout> tables = partitions();
    tables.addAll(OrderedOperator.tables(rows));
    return tables;
  }

  List<TableLayout> sorted(List<Column> results) {
    List<TableLayout> tables = partitions();
    tables.add(
        TableLayout.maps(
            "rows",
            Part.of(Form.REST, null),
            Part.group(
                Part.of(Form.SIZED, "row", Column.stored(null, rows)),
                Column.stored("results", results))));
    return tables;
  }

  private List<TableLayout> partitions() {
    AggregateParts aggregates = new AggregateParts(calls.aggregates());
    Part number = Part.group(Part.of(Form.ORDERED, "number"));
    List<TableLayout> tables = new ArrayList<>(aggregates.shelves("", Part.NOTHING));
    tables.add(
        TableLayout.values(
            "partitions",
            Part.group(
                Part.number("rowsSeen"),
                Part.number("peerGroups"),
                Part.number("lastPosition"),
                aggregates.state())));
    tables.add(
        TableLayout.maps(
            "frame",
            number,
            Part.group(Part.number("position"), Column.stored("arguments", arguments))));
    for (OverCalls.Lag lag : calls.lags()) {
      Part value = Part.typed(Form.SQL, null, calls.argumentTypes().get(lag.value()));
      tables.add(TableLayout.maps(lag.label(), number, value));
    }
    tables.add(TableLayout.values("last seen", Part.instant(Form.FIXED, "time")));
    tables.add(TableLayout.timers("idle checks"));
    return tables;
  }
}
