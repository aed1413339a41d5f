package dev.millrace.runtime.control;

import org.jspecify.annotations.Nullable;

/**
 * Background work that a worker was asked for. Asking again for a FAILED one tries it again.
 *
 * @param name the savepoint's name, or the restore's key
 * @param path a savepoint's folder, relative to the job's storage, once it is DONE
 * @param time when it was DONE or FAILED, in epoch milliseconds
 * @param problem why it FAILED; kept while it is tried again
 */
public record Chore(
    Kind kind,
    String name,
    Stage stage,
    @Nullable String path,
    long time,
    @Nullable String problem) {
  public enum Kind {
    SAVEPOINT,
    RESTORE
  }

  public enum Stage {
    WORKING,
    DONE,
    FAILED
  }
}
