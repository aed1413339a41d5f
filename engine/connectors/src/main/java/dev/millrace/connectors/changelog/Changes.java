package dev.millrace.connectors.changelog;

import dev.millrace.connectors.format.Rows;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Collects a decoder's rows, each from the columns of a change and the metadata of its message. */
final class Changes {
  private final Rows rows;
  private final List<Metadata> metadata = new ArrayList<>();
  private final List<Field> columns = new ArrayList<>();

  /**
   * For each wanted column, its place in a change; for metadata, -1 less its place in that list.
   */
  private final int[] sources;

  Changes(List<Field> table, List<Metadata> offered, int[] wanted) {
    rows =
        new Rows(Stream.concat(table.stream(), Metadata.fields(offered).stream()).toList(), wanted);
    sources = new int[wanted.length];
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i] < table.size()) {
        sources[i] = columns.size();
        columns.add(table.get(wanted[i]));
      } else {
        metadata.add(offered.get(wanted[i] - table.size()));
        sources[i] = -metadata.size();
      }
    }
  }

  Rows rows() {
    return rows;
  }

  /** The type of a change that has just the wanted columns. */
  DataType rowType() {
    return DataType.row(columns);
  }

  /** The metadata that is wanted. */
  List<Metadata> metadata() {
    return metadata;
  }

  void add(byte change, List<?> values, List<?> ofMessage) {
    int row = rows.beginRow();
    for (int i = 0; i < sources.length; i++) {
      int source = sources[i];
      rows.column(i).set(row, source >= 0 ? values.get(source) : ofMessage.get(-1 - source));
    }
    rows.endRow(change);
  }
}
