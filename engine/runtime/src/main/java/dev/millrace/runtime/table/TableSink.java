package dev.millrace.runtime.table;

import dev.millrace.runtime.connector.Sink;
import org.jspecify.annotations.Nullable;

/** A table that can be written. */
public interface TableSink {
  /** The mode in which it wants a result of that mode; APPEND if it takes no updates. */
  ChangeMode accepts(ChangeMode offered);

  /** See {@link TableSource#location}. */
  default @Nullable String location() {
    return null;
  }

  /** A sink of row batches that hold the table's physical columns. */
  Sink create();
}
