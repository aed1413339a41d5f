package dev.millrace.sql.basic;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.runtime.state.StateSpec.Verdict;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.sql.plan.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layout of stored rows, which may gain columns and change their order across an edit. */
public record StoredColumns(List<Column> columns) {
  private static final String SEPARATOR = "; ";

  public String schema() {
    return String.join(SEPARATOR, labels());
  }

  public Verdict check(String stored) {
    List<String> labels = labels();
    List<String> before = parse(stored);
    List<String> gone = before.stream().filter(label -> !labels.contains(label)).toList();
    if (!gone.isEmpty()) {
      return new Verdict(false, "its rows hold " + String.join(", ", gone) + ", which is gone");
    }
    return before.size() == labels.size()
        ? Verdict.UNCHANGED
        : new Verdict(true, "new columns are null in the rows that it holds");
  }

  List<DataType> types() {
    return columns.stream().map(Column::type).toList();
  }

  /** Rewrites rows that were stored under a schema which {@link #check} has accepted. */
  void migrate(ValueTable rows, String stored) {
    if (stored.equals(schema())) {
      return;
    }
    List<Integer> places = parse(stored).stream().map(labels()::indexOf).toList();
    @Nullable Object[] values = new Object[columns.size()];
    ByteWriter written = new ByteWriter();
    rows.scan();
    while (rows.next()) {
      ByteReader row = rows.value();
      places.forEach(place -> values[place] = ValueCodec.read(columns.get(place).type(), row));
      written.reset();
      for (int place = 0; place < values.length; place++) {
        ValueCodec.write(columns.get(place).type(), values[place], written);
      }
      rows.put(written);
    }
  }

  private List<String> labels() {
    return columns.stream()
        .map(
            column -> (column.origin() + " " + column.type().withNullable(true)).replace(";", ";_"))
        .toList();
  }

  private static List<String> parse(String schema) {
    return List.of(schema.split(SEPARATOR, -1));
  }
}
