package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Action;
import dev.millrace.operator.handover.Worker;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.log.FencedException;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.log.Ownership;
import java.io.IOException;
import java.util.List;

/** A worker process that follows the control API on the real job log, one small step at a time. */
final class FakeWorker {
  private enum Next {
    CLAIM,
    RESTORE,
    SNAPSHOT,
    PUBLISH,
    LOG_PUBLISHED,
    CONCLUDE
  }

  final String resource;
  final String revision;
  final int index;
  private final Program program;
  private final Simulation world;
  private final JobLog log;

  /** While it is inside a call to the storage, or paused as by a long GC or a cut network. */
  private boolean busy;

  private long frozenUntil;

  private State state = State.STARTING;
  private String problem;
  private long assignment;
  private Next next = Next.CLAIM;
  private Ownership ownership;
  private Output.State data;
  private AssignRequest handover;
  private boolean savepointTaken;

  FakeWorker(Simulation world, String resource, String revision, int index) {
    this.world = world;
    this.resource = resource;
    this.revision = revision;
    this.index = index;
    this.program = Program.of(revision);
    this.log = world.newLog();
  }

  String pod() {
    return revision + "/" + index;
  }

  void freeze(long until) {
    frozenUntil = until;
  }

  boolean isResponsive() {
    return program != Program.BAD_IMAGE && !busy && world.now() >= frozenUntil;
  }

  Worker observe() {
    if (program == Program.BAD_IMAGE) {
      return new Worker(pod(), index, null, "ErrImagePull", true);
    }
    if (!isResponsive() || world.fault(0.03)) {
      return new Worker(pod(), index, null, null, false);
    }
    JobView view = null;
    String trouble = problem;
    busy = true;
    try {
      LogEntry tail = log.tail();
      view = tail.state().view(tail.number());
    } catch (IOException e) {
      trouble = e.getMessage();
    }
    busy = false;
    return new Worker(
        pod(),
        index,
        new WorkerStatus(1, revision, index, state, trouble, assignment, view, null, List.of()),
        trouble,
        false);
  }

  void receive(Action action) {
    if (!isResponsive()) {
      return;
    }
    busy = true;
    try {
      if (action instanceof Action.HandOver handOver) {
        if (state == State.RUNNING && handOver.request().expected() == assignment) {
          handover = handOver.request();
          state = State.STOPPING;
        }
      } else if (action instanceof Action.Assign assign) {
        log.assign(resource, assign.request());
      } else {
        log.release(resource);
      }
    } catch (IOException e) {
      world.count("failed request");
    }
    busy = false;
  }

  void step() {
    if (!isResponsive() || state == State.REFUSED) {
      return;
    }
    if (state == State.STARTING) {
      state = program == Program.REFUSED ? State.REFUSED : State.STANDBY;
      problem = program == Program.REFUSED ? "job.sql:1: no such table" : null;
    } else if (index == 0) {
      busy = true;
      try {
        coordinate();
      } catch (FencedException e) {
        world.count("fenced");
        stop(State.STANDBY, null);
      } catch (IOException e) {
        stop(State.RECOVERING, e.getMessage());
      }
      busy = false;
    }
  }

  private void coordinate() throws IOException {
    switch (next) {
      case CLAIM -> claim();
      case RESTORE -> restore();
      case SNAPSHOT -> snapshot();
      case PUBLISH -> {
        data.pending().forEach(world.output::publish);
        data = new Output.State(data.position(), List.of());
        next = Next.LOG_PUBLISHED;
      }
      case LOG_PUBLISHED -> {
        ownership.published();
        next = Next.CONCLUDE;
      }
      case CONCLUDE -> conclude();
    }
  }

  private void claim() throws IOException {
    ownership = log.claim(resource, revision, pod());
    if (ownership == null) {
      stop(State.STANDBY, null);
      return;
    }
    if (state != State.RECOVERING || assignment != ownership.assignment().number()) {
      state = State.DEPLOYING;
      problem = null;
    }
    assignment = ownership.assignment().number();
    next = Next.RESTORE;
  }

  private void restore() throws IOException {
    ownership.check();
    if (world.hasWorkers(revision, ownership.assignment().parallelism())) {
      data = world.stateIn(ownership.state());
      state = state == State.RECOVERING ? state : State.RUNNING;
      next = Next.SNAPSHOT;
    }
  }

  /** It does not look at the log first, so a stale owner goes straight on to write. */
  private void snapshot() throws IOException {
    JobState job = ownership.state();
    boolean confirmed = job.placement().confirmed();
    if (program == Program.FAILS_AT_ONCE || (program == Program.FAILS_LATER && confirmed)) {
      throw new IOException("Division by zero.");
    }
    if (!world.hasWorkers(revision, ownership.assignment().parallelism())) {
      throw new IOException("Lost a worker.");
    }
    if (program == Program.HANGS && confirmed) {
      problem = "No checkpoint has completed.";
      ownership.check();
      return;
    }
    if (handover != null && program == Program.SLOW_SAVEPOINT) {
      ownership.check();
      return;
    }
    long id = job.newestSnapshot() == null ? 1 : job.newestSnapshot().id() + 1;
    String path = ownership.claim() + "-" + id;
    data =
        data.after(
            new Output.Piece(
                ownership.claim(), data.position(), data.position() + 1 + world.random.nextInt(9)));
    world.output.snapshots.put(path, data);
    savepointTaken = handover != null;
    ownership.snapshot(
        new SnapshotInfo(id, savepointTaken, path, world.now()), true, 2, world.now());
    world.acknowledged(id, ownership, data.position());
    state = handover == null ? State.RUNNING : State.STOPPING;
    problem = null;
    next = Next.PUBLISH;
  }

  private void conclude() throws IOException {
    if (savepointTaken) {
      ownership.handOver(handover, world.now());
      world.count("savepoint");
      stop(State.STANDBY, null);
    } else if (program == Program.BOUNDED && ownership.state().newestSnapshot().id() % 8 == 0) {
      ownership.finish();
      stop(State.FINISHED, null);
    } else {
      ownership.trim();
      next = Next.SNAPSHOT;
    }
  }

  private void stop(State after, String cause) {
    state = after;
    problem = cause;
    ownership = null;
    handover = null;
    savepointTaken = false;
    next = Next.CLAIM;
  }
}
