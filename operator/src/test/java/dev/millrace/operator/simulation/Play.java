package dev.millrace.operator.simulation;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.HandoverSpec.Strategy;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.simulation.FaultyStorage.Fencing;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.log.JobState;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One seed's run: random edits under random faults, and then the job must come to rest. */
final class Play {
  private static final Set<Program> FAILING =
      Set.of(Program.FAILS_AT_ONCE, Program.FAILS_LATER, Program.HANGS);

  /** The most pods that any manifest here needs. */
  private static final int TIGHT_ROOM = 3;

  private final Simulation world;
  private final Manifest manifest;
  private boolean stateWasEndangered;

  Play(long seed, Fencing fencing) {
    world = new Simulation(seed, fencing);
    manifest = world.manifest;
  }

  /** Plays each seed, and returns how often each kind of thing happened. */
  static Map<String, Integer> seeds(long from, long to) {
    Map<String, Integer> seen = new TreeMap<>();
    for (long seed = from; seed < to; seed++) {
      Play play = new Play(seed, Fencing.CREATE_IF_ABSENT);
      try {
        play.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "Seed " + seed + ", after " + play.world.reasons + ": " + e.getMessage(), e);
      }
      play.world.counts.forEach((what, count) -> seen.merge(what, count, Integer::sum));
    }
    return seen;
  }

  void run() {
    world.faulty = true;
    world.kubernetes.room = choose(3) == 0 ? TIGHT_ROOM : Integer.MAX_VALUE;
    manifest.scheduled = choose(4) == 0;
    world.apply(Program.GOOD, 1 + choose(5));
    for (int edits = 0; edits < 8; edits++) {
      world.run(choose(choose(2) == 0 ? 10 : 60));
      edit();
    }
    world.run(choose(20));
    world.faulty = false;
    world.sinkDown = false;
    settle();
    mend();
  }

  private void edit() {
    if (world.deleted) {
      world.run(10);
      return;
    }
    if (!world.exists()) {
      world.apply(Program.GOOD, 2);
      return;
    }
    int choice = choose(40);
    world.reasons.add("(edit " + choice + ")");
    if (choice < 8) {
      world.scale(choose(3) == 0 ? 0 : 1 + choose(5));
    } else if (choice < 14) {
      manifest.strategy = choose(3) == 0 ? Strategy.STOP_FIRST : Strategy.START_FIRST;
      world.apply(Program.GOOD, 1 + choose(5));
    } else if (choice < 23) {
      manifest.strategy = choose(3) == 0 ? Strategy.STOP_FIRST : Strategy.START_FIRST;
      world.apply(Program.values()[choose(Program.NONE.ordinal())], manifest.parallelism);
    } else if (choice < 25) {
      manifest.discardState = choose(3) == 0 ? List.of() : List.of("counts");
      world.apply(Program.OTHER_STATE, manifest.parallelism);
    } else if (choice < 28) {
      world.createSavepoint();
    } else if (choice < 32) {
      restore();
    } else {
      mishap(choice - 32);
    }
  }

  private void restore() {
    List<String> names = List.copyOf(world.savepoints.keySet());
    int choice = choose(6);
    if (choice == 0) {
      world.edit(spec -> spec.restoreNonce = null);
    } else if (choice == 1) {
      world.restoreFrom(null);
    } else {
      world.restoreFrom(
          names.isEmpty() ? world.createSavepoint() : names.get(choose(names.size())));
    }
  }

  private void mishap(int choice) {
    switch (choice) {
      case 0, 1 -> world.delete();
      case 2 -> {
        // A foreground deletion takes the pods first.
        world.delete();
        world.kubernetes.sets.clear();
      }
      case 3 -> world.forgetJob();
      case 4 -> world.edit(spec -> spec.takeOverNonce = world.newName());
      case 5 -> world.sinkDown = !world.sinkDown;
      case 6 -> {
        stateWasEndangered = true;
        world.loseStorage();
      }
      default -> {
        stateWasEndangered = true;
        world.edit(
            spec ->
                spec.location =
                    spec.location.equals(Manifest.FIRST) ? Manifest.SECOND : Manifest.FIRST);
        if (choose(2) == 0) {
          restore();
        }
      }
    }
  }

  /** However the job stands, doing what its status says puts it right. */
  private void mend() {
    manifest.discardState = List.of("counts", "sums");
    world.apply(Program.GOOD, 3);
    settle();
    for (int tries = 0; tries < 4 && !world.status.holds(Condition.READY); tries++) {
      world.reasons.add("(mend)");
      switch (world.status.reason()) {
        case "StorageInUse" -> world.edit(spec -> spec.takeOverNonce = world.newName());
        case "StateLost", "StorageChanged", "NoSavepoint", "RestoreFailed", "Refused" ->
            world.restoreFrom(null);
        default -> Invariant.SETTLES.check(false, world.status);
      }
      settle();
    }
    Invariant.SETTLES.check(world.status.holds(Condition.READY), world.status);
    long covered = world.position();
    world.run(3);
    Invariant.NO_RECORD_LOST.check(world.published() >= covered, covered);
    boolean nothingToSave = world.status.phase() == Phase.FINISHED;
    Invariant.SETTLES.check(nothingToSave || world.waitingSavepoints().isEmpty(), world.savepoints);
  }

  /** Runs until nothing has moved for a while, or for as long as a few slow handovers may take. */
  private void settle() {
    int quiet = 0;
    for (int tick = 0; tick < 5 * Manifest.TIMEOUT_SECONDS && quiet < 25; tick++) {
      String reason = world.status.reason();
      world.run(1);
      boolean still =
          !world.status.holds(Condition.RECONCILING) && world.status.reason().equals(reason);
      // A worker may stay frozen for a while after the last fault.
      boolean repairing =
          reason.equals("Running") && !manifest.scheduled && !world.operator.actions.isEmpty();
      quiet = still && !repairing && !world.operator.hasRequestsUnderWay() ? quiet + 1 : 0;
    }
    if (world.exists()) {
      JobStatus status = world.status;
      Invariant.SETTLES.check(
          isTruthful(status) && status.observedGeneration() == world.goal().generation(),
          List.of(status, world.goal(), world.job(), world.kubernetes.sets));
    }
  }

  private boolean isTruthful(JobStatus status) {
    JobState job = world.job();
    Assignment current = job.assignment();
    Map<String, Integer> replicas = world.kubernetes.replicas();
    boolean restoring = manifest.restoreNonce != null;
    return switch (status.reason()) {
      case "Running" ->
          current.revision().equals(world.goal().revision())
              && current.parallelism() == manifest.parallelism
              && status.parallelism() == current.parallelism()
              && job.placement().confirmed()
              && replicas.equals(Map.of(current.revision(), world.goal().pods()))
              && (world.operator.actions.isEmpty() || manifest.scheduled)
              && (!restoring
                  || stateWasEndangered
                  || job.tenure().restores().contains(world.goal().wishes().restore().key()));
      case "Suspended" ->
          manifest.parallelism == 0
              && (replicas.isEmpty() || !world.waitingSavepoints().isEmpty())
              && (hasPublishedAll(job) || world.counts.containsKey("SavepointSkipped"));
      case "Finished" ->
          (job.finished() || stateWasEndangered)
              && (replicas.isEmpty() || !world.waitingSavepoints().isEmpty());
      case "Unpublished" -> !job.published() && !isStartable();
      case "Unhealthy" -> manifest.program == Program.HANGS;
      case "Refused", "RestoreFailed" ->
          manifest.program == Program.REFUSED
              || status.message().contains("would lose")
              || (restoring && stateWasEndangered);
      case "Failed" ->
          status.message().contains("would lose") || manifest.program == Program.REFUSED;
      case "CannotStart" -> manifest.program == Program.BAD_IMAGE;
      case "NotAllowed" -> manifest.program == Program.NOT_ALLOWED;
      case "RolledBack" -> current.cause() == world.goal().generation() && replicas.size() == 1;
      case "StorageInUse" -> !world.resource.equals(job.owner());
      case "StateLost", "StorageChanged" -> stateWasEndangered;
      case "NoSavepoint" -> world.waitingSavepoints().contains(manifest.savepoint);
      case "Recovering" ->
          status.phase() == Phase.RECOVERING && FAILING.contains(Program.of(current.revision()));
      default -> false;
    };
  }

  private boolean isStartable() {
    return !Set.of(Program.REFUSED, Program.BAD_IMAGE, Program.NOT_ALLOWED)
        .contains(manifest.program);
  }

  private boolean hasPublishedAll(JobState job) {
    return stateWasEndangered
        || !world.resource.equals(job.owner())
        || (!job.mayRun() && world.published() == world.position());
  }

  private int choose(int among) {
    return world.random.nextInt(among);
  }
}
