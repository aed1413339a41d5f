package dev.millrace.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.simulation.FaultyStorage.Fencing;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.log.JobState;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Random edits under random faults. {@code -Dmillrace.seeds=N} runs more seeds. */
class SimulationTest {
  private static final int SEEDS = Integer.getInteger("millrace.seeds", 200);

  @Test
  void theInvariantsHoldWhateverFails() {
    Map<String, Integer> seen = new TreeMap<>();
    for (long seed = 0; seed < SEEDS; seed++) {
      Simulation world = new Simulation(seed, Fencing.CREATE_IF_ABSENT);
      try {
        play(world);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "Seed " + seed + ", after " + world.reasons + ": " + e.getMessage(), e);
      }
      world.counts.forEach((what, count) -> seen.merge(what, count, Integer::sum));
    }
    assertThat(seen)
        .as("the runs must reach what they are meant to try")
        .containsKeys(
            "fenced",
            "stall",
            "savepoint",
            "failed request",
            "SavepointSkipped",
            "RolledBack",
            "Refused",
            "CannotStart",
            "Resuming",
            "Suspended",
            "Finished",
            "Release",
            "operator killed in PREPARE",
            "operator killed in SAVEPOINT",
            "operator killed in RESTORE",
            "operator killed in CONFIRM",
            "operator killed in DELETE");
  }

  @Test
  void theyBreakWithoutFencing() {
    Set<Invariant> broken = EnumSet.noneOf(Invariant.class);
    for (long seed = 0; seed < 50; seed++) {
      try {
        play(new Simulation(seed, Fencing.OVERWRITE));
      } catch (Invariant.Violation violation) {
        broken.add(violation.invariant);
      }
    }
    assertThat(broken).contains(Invariant.SINGLE_OWNER);
  }

  private static void play(Simulation world) {
    world.faulty = true;
    world.apply(Program.GOOD, 1 + world.random.nextInt(5));
    for (int edits = 0; edits < 8; edits++) {
      world.run(world.random.nextInt(world.random.nextBoolean() ? 10 : 60));
      edit(world);
    }
    world.run(world.random.nextInt(20));
    world.faulty = false;
    settle(world);
    if (world.goal != null) {
      checkOutcome(world);
    }
    // However it stands, one good edit puts the job right.
    world.apply(Program.GOOD, 3);
    settle(world);
    checkOutcome(world);
    JobStatus status = world.status;
    if (!status.reason().equals("StorageInUse")) {
      Invariant.SETTLES.check(status.holds(Condition.READY), status);
      long covered = world.stateIn(world.job()).position();
      world.run(3);
      Invariant.NO_RECORD_LOST.check(world.output.publishedUpTo() >= covered, covered);
    }
  }

  private static void edit(Simulation world) {
    int choice = world.random.nextInt(20);
    if (world.goal == null) {
      world.apply(Program.GOOD, 2);
    } else if (world.goal.deleted()) {
      world.run(10);
    } else if (choice < 7) {
      world.scale(world.random.nextInt(6));
    } else if (choice < 12) {
      world.apply(Program.GOOD, 1 + world.random.nextInt(5));
    } else if (choice < 18) {
      world.apply(
          Program.values()[world.random.nextInt(Program.values().length)],
          world.goal.parallelism());
    } else {
      world.delete();
    }
  }

  /** Runs until nothing has moved for a while, or for as long as two slow handovers may take. */
  private static void settle(Simulation world) {
    int quiet = 0;
    for (int tick = 0; tick < 5 * Simulation.TIMEOUT_SECONDS && quiet < 25; tick++) {
      String reason = world.status.reason();
      world.run(1);
      boolean still =
          !world.status.holds(Condition.RECONCILING) && world.status.reason().equals(reason);
      quiet = still ? quiet + 1 : 0;
    }
  }

  private static void checkOutcome(Simulation world) {
    JobStatus status = world.status;
    JobState job = world.job();
    Assignment current = job.assignment();
    Program wanted = Program.of(world.goal.revision());
    boolean truthful =
        switch (status.reason()) {
          case "Running" ->
              current.revision().equals(world.goal.revision())
                  && current.parallelism() == world.goal.parallelism()
                  && status.parallelism() == current.parallelism()
                  && job.placement().confirmed()
                  && world.replicas().equals(Map.of(current.revision(), world.goal.pods()))
                  && world.lastActions.isEmpty();
          case "Suspended" -> world.goal.parallelism() == 0 && world.replicas().isEmpty();
          case "Finished" -> job.finished() && world.replicas().isEmpty();
          case "Unhealthy" -> wanted == Program.HANGS;
          case "Refused" -> wanted == Program.REFUSED;
          case "CannotStart" -> wanted == Program.BAD_IMAGE;
          case "RolledBack" ->
              current.cause() == world.goal.generation() && world.replicas().size() == 1;
          case "StorageInUse" -> !world.goal.resource().equals(job.owner());
          case "Recovering" ->
              status.phase() == Phase.RECOVERING
                  && Set.of(Program.FAILS_AT_ONCE, Program.FAILS_LATER, Program.HANGS)
                      .contains(Program.of(current.revision()));
          default -> false;
        };
    Invariant.SETTLES.check(
        truthful && status.observedGeneration() == world.goal.generation(),
        List.of(status, world.goal, job, world.replicas()));
  }
}
