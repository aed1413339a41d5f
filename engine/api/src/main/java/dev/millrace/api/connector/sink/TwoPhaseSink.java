package dev.millrace.api.connector.sink;

import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import java.io.Serializable;
import java.util.Collection;

/**
 * An exactly-once sink of your own. Writers stage their output out of sight. At each checkpoint
 * they describe it, and once the checkpoint is complete the engine has it committed.
 *
 * @param <C> describes staged output, in any type that can be stored
 */
public interface TwoPhaseSink<T, C> extends Serializable {
  /** Writes one subtask's records, on its thread. */
  interface Writer<T, C> {
    void write(T element) throws Exception;

    /** Makes what was written since the last call durable, and returns what to commit, in order. */
    Collection<C> prepareCommit() throws Exception;

    /** Drops what was written since the last {@link #prepareCommit}, and nothing earlier. */
    default void close() throws Exception {}
  }

  /**
   * One run of a job between two restarts. No two writers of a sink have the same attempt and
   * subtask, so these can name staged output.
   *
   * @param job letters and digits that stay the same while the job goes on from its own state
   * @param number rises with each restart
   */
  record Attempt(String job, long number) {}

  /** Each subtask calls this once, on a copy of its own. */
  Writer<T, C> createWriter(WriterInitContext context, Attempt attempt) throws Exception;

  /**
   * Makes staged output visible. Any process may be asked to, more than once and even at the same
   * moment; the output must appear once.
   */
  void commit(C staged) throws Exception;

  /** Drops what lower-numbered attempts of this job staged. All that counts has been committed. */
  default void abortBefore(Attempt attempt) throws Exception {}

  default TypeInformation<C> getCommittableType() {
    return TypeExtractor.ofArgument(this, TwoPhaseSink.class, 1);
  }
}
