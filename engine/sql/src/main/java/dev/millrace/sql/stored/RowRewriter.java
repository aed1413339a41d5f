package dev.millrace.sql.stored;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;
import java.util.List;

/** Turns rows that an earlier program stored into a subset or another order of their columns. */
public final class RowRewriter {
  private final RowLayout from;
  private final List<DataType> types;
  private final int[] sources;
  private final int[] starts;
  private final ByteWriter value = new ByteWriter();

  /** A column that the earlier rows lack becomes NULL. */
  public RowRewriter(RowLayout from, RowLayout to) {
    this.from = from;
    this.types = from.types();
    this.sources = to.columns().stream().mapToInt(from::indexServing).toArray();
    this.starts = new int[types.size() + 1];
  }

  public RowLayout from() {
    return from;
  }

  /** Appends so many bytes as they are, and then the row that follows them. */
  public void rewrite(ByteReader in, int prefix, ByteWriter out) {
    out.write(in.array(), in.skip(prefix), prefix);
    starts[0] = in.position();
    for (int i = 0; i < types.size(); i++) {
      EncodedRows.skip(types.get(i), in);
      starts[i + 1] = in.position();
    }
    for (int source : sources) {
      if (source < 0) {
        ValueCodec.write(DataType.BIGINT, null, out);
      } else {
        out.write(in.array(), starts[source], starts[source + 1] - starts[source]);
      }
    }
  }

  /** For a table whose values are a prefix and a row. */
  public void rewriteValues(MapTable table, int prefix) {
    table.scanAll();
    while (table.next()) {
      rewriteValue(table, prefix);
    }
  }

  public void rewriteValues(ValueTable table, int prefix) {
    table.scan();
    while (table.next()) {
      rewriteValue(table, prefix);
    }
  }

  private void rewriteValue(ValueCursor entry, int prefix) {
    // An empty value is a mark that there is no row.
    if (entry.valueLength() > 0) {
      rewrite(entry.value(), prefix, value.reset());
      entry.put(value);
    }
  }
}
