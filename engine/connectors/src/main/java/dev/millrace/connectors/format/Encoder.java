package dev.millrace.connectors.format;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.RowBatch;

/** Turns rows into records. */
@FunctionalInterface
public interface Encoder {
  /** Appends one row's record, without a line end. */
  void encode(RowBatch batch, int row, ByteWriter out);

  /** Whether the row's message is null, where the connector can carry such a thing. */
  default boolean isNull(RowBatch batch, int row) {
    return false;
  }
}
