package dev.millrace.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.HandoverSpec.Strategy;
import dev.millrace.operator.resource.Phase;
import dev.millrace.runtime.control.Assignment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandoverTest extends Story {
  @Test
  void aRescaleTakesEachStepAndKeepsTheRevision() {
    for (int parallelism : List.of(5, 2, 1)) {
      world.reasons.clear();
      world.scale(parallelism);
      assertOnlyTheGoalRuns();

      assertThat(world.reasons)
          .containsExactly("Prepare", "Savepoint", "Restore", "Confirm", "Running");
      assertThat(world.status.revision()).isEqualTo(first);
      assertThat(world.status.parallelism()).isEqualTo(parallelism);
      assertThat(world.status.lastHandover().reason()).isEqualTo("Rescale");
      assertThat(world.status.lastHandover().pauseMillis()).isNotNull();
      assertThat(world.status.lastSavepoint().uri()).startsWith("file:///data/job/");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "START_FIRST, Prepare", "START_FIRST, Savepoint", "START_FIRST, Restore",
        "START_FIRST, Confirm",
    "STOP_FIRST, Prepare", "STOP_FIRST, Savepoint", "STOP_FIRST, Restore", "STOP_FIRST, Confirm"
  })
  void anOperatorOutageInAnyStepStopsTheJobOnlyOnce(Strategy strategy, String step) {
    world.manifest.strategy = strategy;
    world.apply(Program.GOOD, 2);
    runUntil(step);
    world.operator.stop(3 * TIMEOUT);

    assertOnlyTheGoalRuns();
    assertThat(world.counts)
        .containsEntry("savepoint", 1)
        .doesNotContainKeys("SavepointSkipped", "RollingBack");
  }

  @ParameterizedTest
  @CsvSource({
    "REFUSED, Refused, no such table",
    "BAD_IMAGE, CannotStart, ErrImagePull",
    "NOT_ALLOWED, NotAllowed, not allowed",
    "OTHER_STATE, Refused, counts"
  })
  void aBadEditLeavesTheJobAloneUntilItIsMended(Program program, String reason, String cause) {
    Assignment before = world.job().assignment();
    world.apply(program, 4);
    world.run(2 * TIMEOUT);

    assertStalled(reason, cause);
    assertThat(world.status.phase()).isEqualTo(Phase.RUNNING);
    assertThat(world.job().assignment()).isEqualTo(before);
    assertPublishing();

    world.apply(Program.GOOD, 4);
    assertOnlyTheGoalRuns();
  }

  @Test
  void stateGoesOnlyOnceItIsNamed() {
    world.manifest.discardState = List.of("sums");
    world.apply(Program.OTHER_STATE, 1);
    runUntil("Refused");
    world.edit(spec -> spec.discardState = List.of("counts"));

    assertOnlyTheGoalRuns();
  }

  @Test
  void stopFirstNeverHasPodsOfTwoRevisions() {
    world.manifest.strategy = Strategy.STOP_FIRST;
    world.apply(Program.GOOD, 3);
    for (int tick = 0; tick < 20; tick++) {
      world.run(1);
      assertThat(world.kubernetes.processes().stream().map(pod -> pod.revision).distinct())
          .hasSizeLessThan(2);
    }
    assertThat(world.status.revision()).isEqualTo(world.goal().revision());
    assertPublishing();
  }

  @Test
  void withoutRoomForBothTheOldPodsStopFirst() {
    world.kubernetes.room = 2;
    world.apply(Program.GOOD, 4);

    assertOnlyTheGoalRuns();
    assertThat(world.reasons).containsSubsequence("Prepare", "NoRoom", "Restore", "Confirm");
    assertThat(world.counts).containsEntry("savepoint", 1);
  }

  @ParameterizedTest
  @CsvSource({
    "START_FIRST, FAILS_AT_ONCE, 1, Division by zero",
    "STOP_FIRST, FAILS_AT_ONCE, 1, Division by zero",
    "STOP_FIRST, REFUSED, 1, no such table",
    "STOP_FIRST, OTHER_STATE, 1, counts",
    "STOP_FIRST, BAD_IMAGE, 1, ErrImagePull",
    "START_FIRST, GOOD, 5, Insufficient memory"
  })
  void aFailureBeforeTheFirstCheckpointRollsBackOnce(
      Strategy strategy, Program program, int parallelism, String cause) {
    world.kubernetes.room = strategy == Strategy.STOP_FIRST ? 1 : 2;
    world.manifest.strategy = strategy;
    world.apply(program, parallelism);
    runUntil("RolledBack");
    world.run(2 * TIMEOUT);

    assertStalled("RolledBack", cause);
    assertThat(world.status.phase()).isEqualTo(Phase.RUNNING);
    assertThat(world.kubernetes.replicas()).isEqualTo(Map.of(first, 1));
    assertThat(world.counts).containsEntry("savepoint", 1);
    assertPublishing();
  }

  @Test
  void anEditAfterTheSavepointWaitsForTheEnd() {
    world.apply(Program.FAILS_AT_ONCE, 1);
    runUntil("Restore");
    world.apply(Program.GOOD, 1);
    world.run(5);
    assertThat(world.kubernetes.sets).doesNotContainKey(world.goal().revision());

    assertOnlyTheGoalRuns();
    assertThat(world.reasons).containsSubsequence("RollingBack", "Prepare", "Confirm");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FAILS_LATER", "SLOW_SAVEPOINT", "HANGS"})
  void aJobThatCannotTakeASavepointIsUpgradedFromItsCheckpoint(Program broken) {
    world.apply(broken, 1);
    world.run(30);
    assertThat(world.status.holds(Condition.READY)).isEqualTo(broken == Program.SLOW_SAVEPOINT);
    world.apply(Program.GOOD, 1);

    assertOnlyTheGoalRuns();
    assertThat(world.reasons).contains("SavepointSkipped");
  }
}
