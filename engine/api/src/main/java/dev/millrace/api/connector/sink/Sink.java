package dev.millrace.api.connector.sink;

import java.io.IOException;
import java.io.Serializable;

/** A sink that gets each record at least once. For exactly once, see {@link TwoPhaseSink}. */
@FunctionalInterface
public interface Sink<T> extends Serializable {
  /** Each subtask calls this once, on a copy of its own. */
  SinkWriter<T> createWriter(WriterInitContext context) throws IOException;
}
