package dev.millrace.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.simulation.FaultyStorage.Fencing;
import dev.millrace.runtime.control.Assignment;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One story at a time, in the simulated cluster with its faults off. */
class HandoverTest {
  private final Simulation world = new Simulation(1, Fencing.CREATE_IF_ABSENT);
  private String first;

  @BeforeEach
  void startTheJob() {
    world.apply(Program.GOOD, 1);
    first = world.goal.revision();
    runUntil("Running");
    assertThat(world.reasons)
        .containsExactly("Prepare", "Starting", "Restore", "Confirm", "Running");
    world.reasons.clear();
  }

  @Test
  void aRescaleTakesEachStepAndKeepsTheRevision() {
    world.scale(5);
    runUntil("Running");

    assertThat(world.reasons)
        .containsExactly("Prepare", "Savepoint", "Restore", "Confirm", "Running");
    assertThat(world.replicas()).isEqualTo(Map.of(first, 3));
    assertThat(world.status.lastHandover().reason()).isEqualTo("Rescale");
    assertThat(world.status.lastHandover().pauseMillis()).isNotNull();
    assertThat(world.status.lastSavepoint().uri()).startsWith("file:///data/job/");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Prepare", "Savepoint", "Restore", "Confirm"})
  void anOperatorOutageInAnyStepStopsTheJobOnlyOnce(String step) {
    world.apply(Program.GOOD, 2);
    runUntil(step);
    world.stopOperator(3 * Simulation.TIMEOUT_SECONDS);
    runUntil("Running");

    assertThat(world.counts)
        .containsEntry("savepoint", 1)
        .doesNotContainKeys("SavepointSkipped", "RollingBack");
    assertThat(world.replicas()).isEqualTo(Map.of(world.goal.revision(), 1));
  }

  @ParameterizedTest
  @CsvSource({"REFUSED, Refused, no such table", "BAD_IMAGE, CannotStart, ErrImagePull"})
  void aBadEditLeavesTheJobAloneUntilItIsMended(Program program, String reason, String cause) {
    Assignment before = world.job().assignment();
    world.apply(program, 4);
    world.run(2 * Simulation.TIMEOUT_SECONDS);

    assertThat(world.status.reason()).isEqualTo(reason);
    assertThat(world.status.message()).contains(cause);
    assertThat(world.status.holds(Condition.STALLED)).isTrue();
    assertThat(world.status.phase()).isEqualTo(Phase.RUNNING);
    assertThat(world.job().assignment()).isEqualTo(before);

    world.apply(Program.GOOD, 4);
    runUntil("Running");
    assertThat(world.replicas()).isEqualTo(Map.of(world.goal.revision(), 2));
  }

  @Test
  void aFailureBeforeTheFirstCheckpointRollsBackOnce() {
    world.apply(Program.FAILS_AT_ONCE, 3);
    runUntil("RolledBack");
    world.run(2 * Simulation.TIMEOUT_SECONDS);

    assertThat(world.status.reason()).isEqualTo("RolledBack");
    assertThat(world.status.message()).contains("Division by zero.");
    assertThat(world.status.phase()).isEqualTo(Phase.RUNNING);
    assertThat(world.replicas()).isEqualTo(Map.of(first, 1));
    assertThat(world.counts).containsEntry("savepoint", 1);
  }

  @Test
  void anEditAfterTheSavepointWaitsForTheEnd() {
    world.apply(Program.FAILS_AT_ONCE, 1);
    runUntil("Restore");
    world.apply(Program.GOOD, 1);
    world.run(5);
    assertThat(world.replicas()).doesNotContainKey(world.goal.revision());

    runUntil("Running");
    assertThat(world.reasons).containsSubsequence("RollingBack", "Prepare", "Confirm");
    assertThat(world.status.revision()).isEqualTo(world.goal.revision());
  }

  @ParameterizedTest
  @ValueSource(strings = {"FAILS_LATER", "SLOW_SAVEPOINT", "HANGS"})
  void aJobThatCannotTakeASavepointIsUpgradedFromItsCheckpoint(Program broken) {
    world.apply(broken, 1);
    world.run(30);
    assertThat(world.status.holds(Condition.READY)).isEqualTo(broken == Program.SLOW_SAVEPOINT);
    world.apply(Program.GOOD, 1);
    runUntil("Running");

    assertThat(world.reasons).contains("SavepointSkipped");
    assertThat(world.replicas()).isEqualTo(Map.of(world.goal.revision(), 1));
  }

  @Test
  void zeroSuspendsWithEverythingPublishedAndMoreResumes() {
    world.scale(0);
    runUntil("Suspended");
    assertThat(world.replicas()).isEmpty();
    assertThat(world.status.parallelism()).isZero();
    assertThat(world.status.lastCheckpoint()).isEqualTo(world.status.lastSavepoint());
    assertThat(world.output.publishedUpTo()).isEqualTo(world.stateIn(world.job()).position());

    world.scale(2);
    runUntil("Running");
    assertThat(world.reasons).contains("Resuming");
  }

  @Test
  void aFinishedJobGivesUpItsPodsAndStaysFinished() {
    world.apply(Program.BOUNDED, 1);
    runUntil("Finished");
    world.apply(Program.GOOD, 3);
    world.run(20);

    assertThat(world.status.phase()).isEqualTo(Phase.FINISHED);
    assertThat(world.status.holds(Condition.READY)).isTrue();
    assertThat(world.replicas()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void deletionReleasesTheStorageAndApplyingAgainResumes(int parallelism) {
    world.scale(parallelism);
    world.run(20);
    world.delete();
    world.run(20);
    assertThat(world.goal).isNull();
    assertThat(world.job().owner()).isNull();
    assertThat(world.job().newestSnapshot().savepoint()).isTrue();

    world.apply(Program.GOOD, 2);
    runUntil("Running");
    assertThat(world.reasons).contains("Resuming");
  }

  @Test
  void storageThatWasNotReleasedIsNotFoughtOver() {
    world.forgetJob();
    world.apply(Program.GOOD, 1);
    runUntil("StorageInUse");
    world.delete();
    world.run(2);

    assertThat(world.goal).isNull();
    assertThat(world.job().assignment().revision()).isEqualTo(first);
  }

  @Test
  void lostStorageIsNeverTakenForAnEmptyStart() throws IOException {
    world.loseStorage();
    world.run(20);
    world.apply(Program.GOOD, 2);
    world.run(20);

    assertThat(world.status.reason()).isEqualTo("StateLost");
    assertThat(world.status.holds(Condition.STALLED)).isTrue();
    assertThat(world.job().assignment()).isNull();
  }

  private void runUntil(String reason) {
    for (int tick = 0; tick < 5 * Simulation.TIMEOUT_SECONDS; tick++) {
      world.run(1);
      if (world.status.reason().equals(reason)
          && world.status.observedGeneration() == world.goal.generation()) {
        return;
      }
    }
    throw new AssertionError("No " + reason + " after " + world.reasons + ": " + world.status);
  }
}
