package dev.millrace.sql.aggregate;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** A column in which every row has the same value, shared by all batches. */
final class Constants {
  private final VectorBuilder builder;
  private final @Nullable Object value;
  private Vector vector;
  private int size;

  Constants(DataType type, @Nullable Object value) {
    this.builder = new VectorBuilder(type.layout());
    this.value = value;
    this.vector = builder.build();
  }

  Vector vector(int rows) {
    if (size < rows) {
      size = Math.max(rows, 2 * size);
      for (int row = 0; row < size; row++) {
        builder.add(value);
      }
      vector = builder.build();
    }
    return vector;
  }
}
