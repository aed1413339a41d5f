package dev.millrace.api.connector.sink;

import java.io.IOException;

/** Makes a {@link Sink} commit in two phases, as in Flink. {@link TwoPhaseSink} is simpler. */
public interface SupportsCommitter<C> {
  Committer<C> createCommitter(CommitterInitContext context) throws IOException;

  SimpleVersionedSerializer<C> getCommittableSerializer();
}
