package dev.millrace.connectors.file.reading;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Gives one of the source's columns for rows that were decoded from a file. */
@FunctionalInterface
public interface OutputColumn {
  Vector of(RowBatch decoded);

  static OutputColumn decoded(int index) {
    return decoded -> decoded.column(index);
  }

  static OutputColumn constant(DataType type, @Nullable Object value) {
    VectorBuilder builder = new VectorBuilder(type.layout());
    builder.add(value);
    Vector single = builder.build();
    return decoded -> single.select(new int[decoded.size()], decoded.size());
  }
}
