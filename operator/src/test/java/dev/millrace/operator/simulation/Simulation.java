package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Action;
import dev.millrace.operator.handover.Decision;
import dev.millrace.operator.handover.Goal;
import dev.millrace.operator.handover.Group;
import dev.millrace.operator.handover.Handover;
import dev.millrace.operator.handover.Location;
import dev.millrace.operator.handover.Observation;
import dev.millrace.operator.handover.Worker;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.simulation.FaultyStorage.Fencing;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.log.Ownership;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A cluster, a job and the real handover function and job log under one seeded scheduler. A tick is
 * a second. A process stalls inside a storage call by letting the rest of the world run meanwhile.
 */
final class Simulation {
  static final int TIMEOUT_SECONDS = 60;
  private static final int SLOTS = 2;
  private static final Location LOCATION = new Location("state", "file:///data/job");

  final SplittableRandom random;
  final Output output = new Output();

  /** How often each kind of thing happened. */
  final Map<String, Integer> counts = new TreeMap<>();

  /** The reasons that the status went through. */
  final List<String> reasons = new ArrayList<>();

  boolean faulty;
  JobStatus status = JobStatus.UNSEEN;
  List<Action> lastActions = List.of();

  /** Null while there is no StreamingJob. */
  Goal goal;

  private final Fencing fencing;
  private final Storage shared = new MemoryStorage();
  private final TreeMap<String, Integer> replicas = new TreeMap<>();
  private final TreeMap<String, FakeWorker> pods = new TreeMap<>();

  /** Processes whose pods are gone, as on a node that is cut off. */
  private final List<FakeWorker> lingering = new ArrayList<>();

  private final List<Runnable> lateRequests = new ArrayList<>();
  private final Map<Long, Long> claimBySnapshot = new HashMap<>();
  private final Set<Long> confirmedAssignments = new HashSet<>();
  private final Map<String, Long> rollbackOf = new HashMap<>();
  private Map<String, Integer> cachedReplicas = Map.of();
  private long acknowledgedPosition;
  private long seconds;
  private long operatorDownUntil;
  private boolean stalling;
  private int names;
  private int passesSinceDeletion;

  Simulation(long seed, Fencing fencing) {
    this.random = new SplittableRandom(seed);
    this.fencing = fencing;
  }

  void apply(Program program, int parallelism) {
    String revision = program + "-" + ++names;
    goal =
        goal == null
            ? new Goal("uid" + names, 1, revision, LOCATION, parallelism, SLOTS, "job", false)
            : edited(revision, parallelism, false);
  }

  void scale(int parallelism) {
    goal = edited(goal.revision(), parallelism, false);
  }

  void delete() {
    goal = edited(goal.revision(), goal.parallelism(), true);
    passesSinceDeletion = 0;
  }

  void loseStorage() throws IOException {
    pods.clear();
    for (String name : shared.list(JobLog.FOLDER)) {
      shared.delete(JobLog.FOLDER + "/" + name);
    }
    acknowledgedPosition = 0;
  }

  /** As when someone removes the finalizer by hand. */
  void forgetJob() {
    replicas.clear();
    cachedReplicas = Map.of();
    goal = null;
    status = JobStatus.UNSEEN;
  }

  void stopOperator(int forSeconds) {
    operatorDownUntil = seconds + forSeconds;
  }

  void run(int ticks) {
    for (int i = 0; i < ticks; i++) {
      tick();
    }
  }

  private void tick() {
    seconds++;
    runKubernetes();
    List<FakeWorker> processes = new ArrayList<>(pods.values());
    processes.addAll(lingering);
    for (int i = 0; i < 2 * processes.size(); i++) {
      processes.get(faulty ? random.nextInt(processes.size()) : i / 2).step();
    }
    if (!lateRequests.isEmpty() && random.nextInt(10) == 0) {
      lateRequests.remove(random.nextInt(lateRequests.size())).run();
    }
    if (goal != null && seconds >= operatorDownUntil) {
      reconcile();
    }
    checkLog();
  }

  private void runKubernetes() {
    for (FakeWorker process : List.copyOf(pods.values())) {
      boolean unwanted = process.index >= replicas.getOrDefault(process.revision, 0);
      if (unwanted || fault(0.01)) {
        pods.remove(process.pod());
        if (fault(0.5)) {
          process.freeze(seconds + random.nextInt(40));
          lingering.add(process);
        }
      } else if (fault(0.005)) {
        process.freeze(seconds + random.nextInt(50));
      }
    }
    lingering.removeIf(process -> !faulty || random.nextInt(40) == 0);
    replicas.forEach(
        (revision, count) -> {
          for (int index = 0; index < count; index++) {
            if (!pods.containsKey(revision + "/" + index) && !fault(0.5)) {
              pods.put(
                  revision + "/" + index, new FakeWorker(this, goal.resource(), revision, index));
            }
          }
        });
  }

  /** One pass of the operator, which may be killed before any action and before its status. */
  private void reconcile() {
    operatorDownUntil = Long.MAX_VALUE;
    if (!fault(0.2)) {
      cachedReplicas = new TreeMap<>(replicas);
    }
    Instant now = Instant.ofEpochMilli(now());
    List<Group> groups = cachedReplicas.entrySet().stream().map(this::observe).toList();
    Decision decision =
        Handover.next(
            new Observation(goal, status, groups, now, Duration.ofSeconds(TIMEOUT_SECONDS), null));
    checkDecision(groups, decision);
    lastActions = decision.actions();
    operatorDownUntil = 0;
    for (Action action : decision.actions()) {
      if (operatorDies()) {
        return;
      }
      perform(action);
    }
    if (goal != null && !operatorDies()) {
      if (!decision.status().reason().equals(status.reason())) {
        reasons.add(decision.status().reason());
        count(decision.status().reason());
      }
      status = decision.status();
      Invariant.DELETION_ENDS.check(
          !goal.deleted() || ++passesSinceDeletion <= TIMEOUT_SECONDS + 1, status);
    }
  }

  private boolean operatorDies() {
    boolean dies = fault(0.04);
    if (dies) {
      stopOperator(random.nextInt(8));
      count("operator killed in " + (status.progress() == null ? "" : status.progress().step()));
    }
    return dies;
  }

  private Group observe(Map.Entry<String, Integer> set) {
    List<Worker> workers =
        List.copyOf(pods.values()).stream()
            .filter(process -> process.revision.equals(set.getKey()))
            .map(FakeWorker::observe)
            .toList();
    return new Group(set.getKey(), LOCATION, SLOTS, set.getValue(), workers);
  }

  private void perform(Action action) {
    if (action instanceof Action.Scale scale) {
      if (replicas.containsKey(scale.revision()) || scale.revision().equals(goal.revision())) {
        replicas.put(scale.revision(), scale.replicas());
      }
    } else if (action instanceof Action.StartChore) {
      replicas.put(Group.CHORE, 1);
    } else if (action instanceof Action.Remove remove) {
      replicas.remove(remove.revision());
    } else if (action instanceof Action.HandOver handOver) {
      send(handOver.pod(), action);
    } else if (action instanceof Action.Assign assign) {
      if (assign.request().reason().startsWith("Rollback")) {
        rollbackOf.put(goal.resource() + assign.request().cause(), assign.request().expected());
      }
      send(assign.pod(), action);
    } else if (action instanceof Action.Release release) {
      send(release.pod(), action);
    } else {
      forgetJob();
    }
  }

  /** A request may be lost, arrive late, or arrive twice. */
  private void send(String pod, Action request) {
    FakeWorker process = pods.get(pod);
    if (process == null) {
      return;
    }
    if (fault(0.15)) {
      lateRequests.add(
          () -> {
            if (pods.containsValue(process) || lingering.contains(process)) {
              process.receive(request);
            }
          });
    }
    if (!fault(0.15)) {
      long down = operatorDownUntil;
      operatorDownUntil = Long.MAX_VALUE;
      process.receive(request);
      operatorDownUntil = down;
    }
  }

  private void checkDecision(List<Group> groups, Decision decision) {
    JobView seen =
        groups.stream()
            .flatMap(group -> group.workers().stream())
            .map(worker -> worker.status() == null ? null : worker.status().job())
            .filter(Objects::nonNull)
            .max(Comparator.comparingLong(JobView::entry))
            .orElse(null);
    if (seen == null
        || !goal.resource().equals(seen.owner())
        || seen.finished()
        || goal.deleted()) {
      return;
    }
    Assignment current = seen.assignment();
    for (Action action : decision.actions()) {
      boolean takesPods =
          (action instanceof Action.Remove remove && remove.revision().equals(current.revision()))
              || (action instanceof Action.Scale scale
                  && scale.revision().equals(current.revision())
                  && scale.replicas() * SLOTS < current.parallelism());
      Invariant.ASSIGNED_PODS_STAY.check(!takesPods || current.parallelism() == 0, action);
    }
  }

  private void checkLog() {
    JobState job = job();
    Invariant.STATE_NEVER_GOES_BACK.check(stateIn(job).position() >= acknowledgedPosition, job);
    Assignment current = job.assignment();
    if (current == null || current.parallelism() == 0) {
      return;
    }
    Program program = Program.of(current.revision());
    Invariant.ONLY_PREPARED_REVISIONS_RUN.check(
        program != Program.REFUSED && program != Program.BAD_IMAGE, current);
    if (current.reason().startsWith("Rollback")) {
      Invariant.NO_ROLLBACK_AFTER_CONFIRM.check(
          !confirmedAssignments.contains(rollbackOf.get(job.owner() + current.cause())), current);
    }
  }

  void acknowledged(long snapshot, Ownership owner, long position) {
    Long other = claimBySnapshot.put(snapshot, owner.claim());
    Invariant.SINGLE_OWNER.check(
        other == null, "snapshot " + snapshot + " by claims " + other + " and " + owner.claim());
    confirmedAssignments.add(owner.assignment().number());
    acknowledgedPosition = Math.max(acknowledgedPosition, position);
  }

  /** The truth, read without faults. */
  JobState job() {
    try {
      return new JobLog(shared, random).tail().state();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Output.State stateIn(JobState job) {
    return job.newestSnapshot() == null
        ? Output.State.EMPTY
        : output.snapshots.get(job.newestSnapshot().path());
  }

  Map<String, Integer> replicas() {
    return replicas;
  }

  boolean hasWorkers(String revision, int parallelism) {
    return IntStream.range(1, (parallelism + SLOTS - 1) / SLOTS)
        .allMatch(index -> pods.containsKey(revision + "/" + index));
  }

  JobLog newLog() {
    return new JobLog(new FaultyStorage(shared, this, fencing), random);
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

  private Goal edited(String revision, int parallelism, boolean deleted) {
    return new Goal(
        goal.resource(),
        goal.generation() + 1,
        revision,
        LOCATION,
        parallelism,
        SLOTS,
        "job",
        deleted);
  }
}
