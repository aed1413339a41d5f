package dev.millrace.operator.handover;

import dev.millrace.operator.handover.Decision.Saving;
import dev.millrace.operator.resource.Phase;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.Chore;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.SavepointRequest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Has self-contained savepoints written, on request and on schedule, beside whatever else goes on.
 */
final class Savepoints extends Pass {
  /** Text order is time order, which retention goes by. */
  private static final DateTimeFormatter SCHEDULED =
      DateTimeFormatter.ofPattern("'scheduled-'uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

  Savepoints(Pass shared) {
    super(shared);
  }

  /** Returns whether a Savepoint resource waits for one that this job can write. */
  boolean attend() {
    JobView view = situation.view;
    boolean finished = view == null ? situation.before.phase() == Phase.FINISHED : view.finished();
    boolean waiting = false;
    for (String name : situation.observed.savepoints()) {
      if (finished) {
        report.add(
            new Saving(
                name, null, null, true, "The job has finished, and has no state left to save."));
      } else {
        waiting |= !save(name, 0);
      }
    }
    followSchedule();
    return waiting && (view == null || (situation.seesOwnState() && view.lastCheckpoint() != null));
  }

  private void followSchedule() {
    Schedule schedule = goal.wishes().schedule();
    String served = situation.handled.schedule();
    Instant now = situation.observed.now();
    if (schedule == null || served == null) {
      report.scheduleServed(schedule == null ? null : now);
      return;
    }
    // The state of a job that does not run does not change. It gets one savepoint when it resumes.
    Instant due =
        situation.running() == null ? null : schedule.lastBetween(Instant.parse(served), now);
    if (due == null) {
      return;
    }
    // One that takes longer than the schedule's period is finished before the next begins.
    String oldest = SCHEDULED.format(Instant.parse(served));
    String newest = SCHEDULED.format(due);
    String name =
        situation
            .workersAtHome()
            .flatMap(worker -> worker.chores(Chore.Kind.SAVEPOINT).stream())
            .filter(chore -> chore.stage() != Chore.Stage.FAILED)
            .map(Chore::name)
            .filter(each -> each.matches("scheduled-\\d{8}T\\d{6}Z"))
            .filter(each -> each.compareTo(oldest) > 0 && each.compareTo(newest) < 0)
            .max(Comparator.naturalOrder())
            .orElse(newest);
    if (save(name, goal.wishes().retainedSavepoints())) {
      report.scheduleServed(SCHEDULED.parse(name, Instant::from));
    }
  }

  /** Returns whether it is complete. */
  private boolean save(String name, int retain) {
    Chore done =
        situation
            .workersAtHome()
            .map(worker -> worker.chore(Chore.Kind.SAVEPOINT, name))
            .filter(chore -> chore != null && chore.stage() == Chore.Stage.DONE)
            .findAny()
            .orElse(null);
    if (done != null) {
      var saved = report.snapshot(0, Objects.requireNonNull(done.path()), done.time());
      report.add(
          new Saving(
              name, saved, situation.home.claimName(), false, "Saved to " + saved.uri() + "."));
      return true;
    }
    Worker writer = writer();
    if (writer == null) {
      report.add(
          new Saving(
              name,
              null,
              null,
              false,
              "Waiting for the job to have state and a worker that answers. If that lasts, describe the job's pods."));
      return false;
    }
    Chore chore = writer.chore(Chore.Kind.SAVEPOINT, name);
    if (chore == null || chore.stage() == Chore.Stage.FAILED) {
      report.add(new Action.Save(writer.pod(), new SavepointRequest(name, retain)));
    }
    String problem = chore == null ? null : chore.problem();
    report.add(
        new Saving(
            name,
            null,
            null,
            problem != null,
            problem == null
                ? "The job is writing the savepoint."
                : Report.shorten("The job keeps trying. " + situation.mask(problem))));
    return false;
  }

  private @Nullable Worker writer() {
    JobView view = situation.view;
    if (view == null || !situation.seesOwnState() || view.lastCheckpoint() == null) {
      return null;
    }
    Assignment running = situation.running();
    if (running != null) {
      Worker first = situation.worker(running.revision(), 0);
      return first == null || first.view() == null ? null : first;
    }
    return situation
        .workersAtHome()
        .filter(worker -> worker.view() != null)
        .min(Comparator.comparingInt(Worker::index))
        .orElse(null);
  }
}
