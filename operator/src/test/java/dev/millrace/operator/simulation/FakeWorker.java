package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Action;
import dev.millrace.operator.handover.Worker;
import dev.millrace.operator.handover.Worker.Trouble;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.Preparation;
import dev.millrace.runtime.control.Preparation.Stage;
import dev.millrace.runtime.control.PrepareRequest;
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
  final Program program;
  final Store store;
  final JobLog log;
  private final Simulation world;
  private final FakeChores chores;

  /** While it is inside a call to the storage, or paused as by a long GC or a cut network. */
  private boolean busy;

  private long frozenUntil;

  private State state = State.STARTING;
  private String problem;
  private long assignment;
  private Preparation preparation;
  private Next next = Next.CLAIM;
  private Ownership ownership;
  private Output.State data;
  private AssignRequest handover;
  private boolean savepointTaken;

  FakeWorker(Simulation world, FakeKubernetes.StatefulSet set, String revision, int index) {
    this.world = world;
    this.resource = set.resource();
    this.revision = revision;
    this.index = index;
    this.program = Program.of(revision);
    this.store = world.store(set.location());
    this.log = world.newLog(store);
    this.chores = new FakeChores(world, this);
  }

  String pod() {
    return revision + "/" + index;
  }

  void freeze(long until) {
    frozenUntil = until;
  }

  private boolean isResponsive() {
    return program != Program.BAD_IMAGE && !busy && world.now() >= frozenUntil;
  }

  Worker observe() {
    if (program == Program.BAD_IMAGE) {
      return new Worker(pod(), index, null, "ErrImagePull", Trouble.CANNOT_START);
    }
    if (!isResponsive() || world.fault(0.03)) {
      return new Worker(pod(), index, null, null, Trouble.NONE);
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
    WorkerStatus status =
        new WorkerStatus(
            ControlApi.VERSION,
            revision,
            index,
            state,
            trouble,
            assignment,
            view,
            preparation,
            chores.progress());
    return new Worker(pod(), index, status, trouble, Trouble.NONE);
  }

  void receive(Action.Call call) {
    if (!isResponsive()) {
      return;
    }
    busy = true;
    try {
      if (call instanceof Action.HandOver handOver) {
        if (state == State.RUNNING && handOver.request().expected() == assignment) {
          handover = handOver.request();
          state = State.STOPPING;
        }
      } else if (call instanceof Action.Prepare prepare) {
        PrepareRequest request = prepare.request();
        if (preparation == null || !preparation.request().equals(request)) {
          preparation =
              request.parallelism() == 0 ? null : new Preparation(request, Stage.WORKING, null);
        }
      } else if (call instanceof Action.Assign assign) {
        log.assign(resource, assign.request());
      } else if (call instanceof Action.TakeOver takeOver) {
        log.takeOver(resource, takeOver.request().nonce());
      } else if (call instanceof Action.Release) {
        log.release(resource);
      } else {
        chores.ask(call);
      }
    } catch (IOException e) {
      world.count("failed request");
    }
    busy = false;
  }

  void step() {
    if (!isResponsive()) {
      return;
    }
    if (state == State.STARTING) {
      state = program == Program.REFUSED ? State.REFUSED : State.STANDBY;
      problem = program == Program.REFUSED ? "job.sql:1: no such table" : null;
      return;
    }
    busy = true;
    chores.step();
    if (program != Program.REFUSED && program != Program.NONE) {
      prepare();
      try {
        if (index == 0) {
          coordinate();
        }
      } catch (FencedException e) {
        world.count("fenced");
        stop(State.STANDBY, null);
      } catch (IOException e) {
        stop(State.RECOVERING, e.getMessage());
      }
    }
    busy = false;
  }

  /** Null if the program can start from that state. */
  String misfit(Output.State from, List<String> discardState) {
    return from.id() == null
            || from.id().equals(program.stateId())
            || discardState.contains(from.id())
        ? null
        : "The program would lose the state " + from.id() + ".";
  }

  private void prepare() {
    if (preparation == null || preparation.stage() == Stage.CAUGHT_UP || world.fault(0.5)) {
      return;
    }
    PrepareRequest request = preparation.request();
    Output.State from =
        request.restore() == null
            ? store.stateIn(store.job())
            : world.find(request.restore().uri());
    String refusal =
        from == null ? "There is no such savepoint." : misfit(from, request.discardState());
    preparation =
        new Preparation(request, refusal == null ? Stage.CAUGHT_UP : Stage.REFUSED, refusal);
  }

  private void coordinate() throws IOException {
    switch (next) {
      case CLAIM -> claim();
      case RESTORE -> restore();
      case SNAPSHOT -> snapshot();
      case PUBLISH -> {
        world.publish(data);
        data = data.published();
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
    LogEntry tail = log.tail();
    JobState job = tail.state();
    if (!job.mayClaim(resource, revision)) {
      stop(State.STANDBY, null);
      if (!job.published() && !job.mayRun() && job.isAssignedTo(resource, revision)) {
        world.publish(store.stateIn(job));
        log.published(tail);
        world.count("published at rest");
      }
      return;
    }
    String refusal = misfit(store.stateIn(job), job.assignment().discardState());
    if (refusal != null) {
      assignment = job.assignmentNumber();
      stop(State.REFUSED, refusal);
      return;
    }
    ownership = log.claim(resource, revision, pod());
    if (ownership == null) {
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
    Assignment mine = ownership.assignment();
    if (world.kubernetes.hasWorkers(revision, mine.parallelism())) {
      data = store.stateIn(ownership.state());
      if (misfit(data, mine.discardState()) != null) {
        throw new IOException("The state has changed.");
      }
      // A process that has outlived its pod on storage that the job has left is beyond any reach.
      if (equals(world.kubernetes.pod(pod()))) {
        world.referee.restored(this, ownership, data);
      }
      state = state == State.RECOVERING ? state : State.RUNNING;
      next = ownership.state().published() ? Next.SNAPSHOT : Next.PUBLISH;
      data = next == Next.SNAPSHOT ? data.published() : data;
    }
  }

  /** It does not look at the log first, so a stale owner goes straight on to write. */
  private void snapshot() throws IOException {
    JobState job = ownership.state();
    boolean confirmed = job.placement().confirmed();
    if (program == Program.FAILS_AT_ONCE || (program == Program.FAILS_LATER && confirmed)) {
      throw new IOException("Division by zero.");
    }
    if (!world.kubernetes.hasWorkers(revision, ownership.assignment().parallelism())) {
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
    long id = job.nextSnapshotId();
    String path = job.lineage() + "-" + ownership.claim() + "-" + id;
    long end = data.position() + 1 + world.random.nextInt(9);
    data =
        data.after(
            program.stateId(),
            new Output.Piece(job.lineage(), ownership.claim(), data.position(), end));
    store.snapshots.put(path, data);
    savepointTaken = handover != null;
    ownership.snapshot(
        new SnapshotInfo(id, savepointTaken, path, world.now()), true, 2, world.now());
    world.referee.acknowledged(id, ownership, data.position());
    state = handover == null ? State.RUNNING : State.STOPPING;
    problem = null;
    // To keep the pause short, the next pods publish a handover's output.
    next = savepointTaken && handover.parallelism() > 0 ? Next.CONCLUDE : Next.PUBLISH;
  }

  private void conclude() throws IOException {
    SnapshotInfo newest = ownership.state().newestSnapshot();
    if (savepointTaken) {
      ownership.handOver(handover, world.now());
      world.count("savepoint");
      stop(State.STANDBY, null);
    } else if (program == Program.BOUNDED
        && ownership.state().placement().confirmed()
        && newest.id() % 8 == 0) {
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
