package dev.millrace.benchmarks.faults;

import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.log.JobState;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job's workers, and moves the job as the operator would. A driver for a cluster would be
 * another one of these.
 */
interface Fleet extends AutoCloseable {
  /**
   * What is to run.
   *
   * @param abruptly whether to go there without a savepoint, as when the old workers are broken
   */
  record Goal(String revision, int parallelism, boolean abruptly) {}

  /** One process, which stays the same object when another has taken its place. */
  interface Member {
    /** Sends one line to its agent. */
    void order(String line);

    /** Whether it has run into the trap that was last ordered. */
    boolean isHeld();

    void kill();

    void freeze(boolean frozen);

    @Nullable WorkerStatus status();

    @Nullable WorkerStatus post(String path, Object body);

    /** Its threads and open files, for people. */
    String footprint() throws IOException;
  }

  Member member(String revision, int index);

  /** Starts a new process in that place, and leaves the old one as it is. */
  void replace(String revision, int index) throws IOException;

  /** Takes at most one step from what the log says towards the goal. */
  void steer(Goal goal, JobState job);

  /** How many workers a parallelism needs. */
  int workers(int parallelism);

  @Override
  void close();
}
