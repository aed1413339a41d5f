package dev.millrace.api.connector.sink;

import java.io.IOException;
import java.util.Collection;

/** The writer of a sink that {@link SupportsCommitter}. */
public interface CommittingSinkWriter<T, C> extends SinkWriter<T> {
  /** Called after each flush. Describes what has been staged since the last call. */
  Collection<C> prepareCommit() throws IOException, InterruptedException;
}
