package dev.millrace.api.connector.sink;

import java.io.IOException;
import java.util.Collection;

/** Makes staged output visible. It may be asked for the same output again, by any process. */
public interface Committer<C> extends AutoCloseable {
  void commit(Collection<CommitRequest<C>> requests) throws IOException, InterruptedException;

  /** Counts as committed unless one of its methods says otherwise. */
  interface CommitRequest<C> {
    C getCommittable();

    int getNumberOfRetries();

    /** Gives the output up, and lets the job go on. */
    void signalFailedWithKnownReason(Throwable cause);

    /** Fails the job. */
    void signalFailedWithUnknownReason(Throwable cause);

    void retryLater();

    void updateAndRetryLater(C committable);

    void signalAlreadyCommitted();
  }
}
