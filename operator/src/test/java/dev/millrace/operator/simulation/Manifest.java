package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Goal;
import dev.millrace.operator.handover.Location;
import dev.millrace.operator.handover.Schedule;
import dev.millrace.operator.resource.HandoverSpec;
import dev.millrace.operator.resource.HandoverSpec.Strategy;
import java.util.List;

/** The StreamingJob as its user edits it. */
final class Manifest {
  static final int SLOTS = 2;
  static final int TIMEOUT_SECONDS = 80;
  static final int RETAINED = 2;
  static final Location FIRST = new Location("state", "file:///data/job");
  static final Location SECOND = new Location(null, "s3://bucket/job");

  private static final Schedule EACH_MINUTE = new Schedule("* * * * *");

  Program program = Program.GOOD;
  int parallelism = 1;
  int restartNonce;
  Location location = FIRST;
  Strategy strategy = Strategy.START_FIRST;
  List<String> discardState = List.of();
  String takeOverNonce;
  boolean scheduled;

  /** With a nonce, restoreFrom names this Savepoint, or is {@code empty} if it is null. */
  String savepoint;

  String restoreNonce;

  /**
   * @param saved the URI of the Savepoint that restoreFrom names; null unless that is Ready
   */
  Goal goal(String resource, long generation, boolean deleted, String saved) {
    String revision =
        program + "-" + restartNonce + "-" + resource + (location.equals(FIRST) ? "" : "-s3");
    Goal.Restore restore = null;
    if (restoreNonce != null) {
      boolean elsewhere = saved != null && !saved.startsWith(location.uri());
      restore =
          new Goal.Restore(
              savepoint + "/" + restoreNonce,
              saved,
              elsewhere ? "restore-" + revision : revision,
              savepoint != null && saved == null ? "There is no such Savepoint." : null);
    }
    return new Goal(
        resource,
        generation,
        revision,
        location,
        parallelism,
        SLOTS,
        "job",
        deleted,
        new Goal.Wishes(
            new HandoverSpec(strategy, TIMEOUT_SECONDS + "s", discardState),
            restore,
            takeOverNonce,
            scheduled ? EACH_MINUTE : null,
            RETAINED,
            false));
  }
}
