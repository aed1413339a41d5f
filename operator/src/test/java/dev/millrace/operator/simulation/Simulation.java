package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Goal;
import dev.millrace.operator.handover.Location;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.simulation.FaultyStorage.Fencing;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A cluster, a job and the real handover function and job log under one seeded scheduler. A tick is
 * a second. A process stalls inside a storage call by letting the rest of the world run meanwhile.
 */
final class Simulation {
  final SplittableRandom random;
  final Output output = new Output();
  final Referee referee = new Referee(output);
  final FakeKubernetes kubernetes = new FakeKubernetes(this);
  final FakeOperator operator = new FakeOperator(this);
  final Manifest manifest = new Manifest();

  /** The Savepoint resources, each with its URI once it is Ready. */
  final Map<String, String> savepoints = new TreeMap<>();

  /** How often each kind of thing happened. */
  final Map<String, Integer> counts = new TreeMap<>();

  /** The reasons that the status went through. */
  final List<String> reasons = new ArrayList<>();

  boolean faulty;
  boolean sinkDown;
  boolean storageReadOnly;
  JobStatus status = JobStatus.UNSEEN;

  /** The UID; null while there is no StreamingJob. */
  String resource;

  boolean deleted;

  private final Fencing fencing;
  private final Map<Location, Store> stores = new LinkedHashMap<>();
  private long generation;
  private long seconds;
  private boolean stalling;
  private int names;
  private int passesSinceDeletion;

  Simulation(long seed, Fencing fencing) {
    this.random = new SplittableRandom(seed);
    this.fencing = fencing;
  }

  /** Changes the manifest, and applies it. */
  void edit(Consumer<Manifest> change) {
    change.accept(manifest);
    if (resource == null) {
      resource = "uid" + ++names;
      generation = 0;
    }
    generation++;
    referee.edited(goal());
  }

  void apply(Program program, int parallelism) {
    edit(
        spec -> {
          spec.program = program;
          spec.parallelism = parallelism;
          spec.restartNonce++;
        });
  }

  void scale(int parallelism) {
    edit(spec -> spec.parallelism = parallelism);
  }

  /** Names a Savepoint in restoreFrom, with a new nonce; or, given null, starts empty. */
  void restoreFrom(String savepoint) {
    edit(
        spec -> {
          spec.savepoint = savepoint;
          spec.restoreNonce = newName();
        });
  }

  String createSavepoint() {
    String name = newName();
    savepoints.put(name, null);
    return name;
  }

  String newName() {
    return "n" + ++names;
  }

  void delete() {
    generation++;
    deleted = true;
    passesSinceDeletion = 0;
  }

  void loseStorage() {
    kubernetes.killAll();
    stores.remove(manifest.location);
  }

  /** Also as when someone removes the finalizer by hand. */
  void forgetJob() {
    kubernetes.sets.clear();
    resource = null;
    deleted = false;
    status = JobStatus.UNSEEN;
  }

  boolean exists() {
    return resource != null;
  }

  Goal goal() {
    String saved = manifest.savepoint == null ? null : savepoints.get(manifest.savepoint);
    return manifest.goal(resource, generation, deleted, saved);
  }

  List<String> waitingSavepoints() {
    return savepoints.keySet().stream().filter(name -> savepoints.get(name) == null).toList();
  }

  void write(JobStatus next) {
    if (!next.reason().equals(status.reason())) {
      reasons.add(next.reason());
      count(next.reason());
    }
    status = next;
    referee.written(resource, next);
    Invariant.DELETION_ENDS.check(
        !deleted
            || next.observedGeneration() < generation
            || ++passesSinceDeletion <= Manifest.TIMEOUT_SECONDS + 1,
        status);
  }

  void run(int ticks) {
    for (int i = 0; i < ticks; i++) {
      seconds++;
      kubernetes.step();
      List<FakeWorker> processes = kubernetes.processes();
      for (int j = 0; j < 2 * processes.size(); j++) {
        processes.get(faulty ? random.nextInt(processes.size()) : j / 2).step();
      }
      operator.step();
      stores.values().forEach(referee::checkLog);
    }
  }

  Store store(Location location) {
    return stores.computeIfAbsent(location, key -> new Store());
  }

  /** The log of the storage that the manifest names. */
  JobState job() {
    return store(manifest.location).job();
  }

  /** How far the newest snapshot has read. */
  long position() {
    return store(manifest.location).stateIn(job()).position();
  }

  /** The first record that the current lineage has not published. */
  long published() {
    return output.publishedUpTo(job().lineage());
  }

  /** What a restore starts from; null if there is no such savepoint. */
  Output.State find(String uri) {
    if (uri == null) {
      return Output.State.EMPTY;
    }
    Store store = store(uri.startsWith(Manifest.FIRST.uri()) ? Manifest.FIRST : Manifest.SECOND);
    return store.savepoints.get(uri.substring(uri.lastIndexOf('/') + 1));
  }

  void publish(Output.State state) throws IOException {
    if (sinkDown) {
      throw new IOException("The sink is out of reach.");
    }
    state.pending().forEach(output::publish);
  }

  JobLog newLog(Store store) {
    return new JobLog(new FaultyStorage(store.files, this, fencing), random);
  }

  /** Long enough, at times, for the log to be trimmed past what the stalled process has read. */
  void stall() {
    if (!stalling) {
      stalling = true;
      count("stall");
      run(random.nextInt(50));
      stalling = false;
    }
  }

  boolean fault(double chance) {
    return faulty && random.nextDouble() < chance;
  }

  void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }

  long now() {
    return seconds * 1000;
  }
}
