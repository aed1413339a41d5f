package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Action;
import dev.millrace.runtime.control.Chore;
import dev.millrace.runtime.control.Chore.Kind;
import dev.millrace.runtime.control.Chore.Stage;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.control.SavepointRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.LogEntry;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The savepoints and restores that one {@link FakeWorker} does in the background, in turn. */
final class FakeChores {
  private final Simulation world;
  private final FakeWorker worker;
  private final Map<String, Chore> chores = new LinkedHashMap<>();
  private final Deque<Action.Call> queue = new ArrayDeque<>();

  FakeChores(Simulation world, FakeWorker worker) {
    this.world = world;
    this.worker = worker;
  }

  List<Chore> progress() {
    return List.copyOf(chores.values());
  }

  void ask(Action.Call call) {
    Chore before = chores.get(name(call));
    if (before == null
        || before.stage() == Stage.FAILED
        || (before.stage() == Stage.DONE && before.kind() == Kind.RESTORE)) {
      show(call, Stage.WORKING, before == null ? null : before.problem());
      queue.add(call);
    }
  }

  void step() {
    if (queue.isEmpty() || world.fault(0.5)) {
      return;
    }
    Action.Call call = queue.remove();
    try {
      if (call instanceof Action.Save save) {
        save(save.request());
      } else {
        restore(((Action.Restore) call).request());
      }
      show(call, Stage.DONE, null);
    } catch (IOException e) {
      show(call, Stage.FAILED, e.getMessage());
    }
  }

  private void save(SavepointRequest request) throws IOException {
    JobState job = worker.log.tail().state();
    Output.State state = worker.store.stateIn(job);
    if (job.newestSnapshot() == null || !(job.published() || job.mayRun())) {
      throw new IOException("There is no snapshot whose output has been published.");
    }
    // A running job's savepoint waits for its output, which this stands in for.
    if (!job.published()) {
      world.publish(state);
    }
    worker.store.savepoints.putIfAbsent(request.name(), state.published());
    var scheduled = worker.store.savepoints.subMap("scheduled-", true, "scheduled.", false);
    while (request.retain() > 0 && scheduled.size() > request.retain()) {
      scheduled.pollFirstEntry();
    }
  }

  private void restore(RestoreRequest request) throws IOException {
    LogEntry tail = worker.log.tail();
    JobState job = tail.state();
    if (job.tenure().restores().contains(request.key())) {
      return;
    }
    Output.State from = world.find(request.uri());
    if (job.mayRun() || !job.mayOwn(worker.resource)) {
      throw new IOException("The job may be running.");
    }
    if (from == null || worker.program == Program.REFUSED) {
      throw new IOException("There is no such savepoint, or no program.");
    }
    String refusal = worker.misfit(from, request.discardState());
    if (refusal != null) {
      throw new IOException(refusal);
    }
    SnapshotInfo copy = null;
    if (request.uri() != null) {
      copy = new SnapshotInfo(job.nextSnapshotId(), true, "copy-" + request.key(), world.now());
      worker.store.snapshots.put(copy.path(), from);
    }
    world.referee.restoring(request.key(), from);
    if (!worker.log.restore(tail, worker.resource, request.key(), copy, true)) {
      throw new IOException("The log has moved on.");
    }
  }

  private void show(Action.Call call, Stage stage, String problem) {
    Kind kind = call instanceof Action.Save ? Kind.SAVEPOINT : Kind.RESTORE;
    chores.put(
        name(call),
        new Chore(kind, name(call), stage, "savepoints/" + name(call), world.now(), problem));
  }

  private static String name(Action.Call call) {
    return call instanceof Action.Save save
        ? save.request().name()
        : ((Action.Restore) call).request().key();
  }
}
