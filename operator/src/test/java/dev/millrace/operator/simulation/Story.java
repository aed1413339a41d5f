package dev.millrace.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.simulation.FaultyStorage.Fencing;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

/** One story at a time, from a running job in the simulated cluster with its faults off. */
abstract class Story {
  static final int TIMEOUT = Manifest.TIMEOUT_SECONDS;

  final Simulation world = new Simulation(1, Fencing.CREATE_IF_ABSENT);
  String first;

  @BeforeEach
  void startTheJob() {
    world.apply(Program.GOOD, 1);
    first = world.goal().revision();
    runUntil("Running");
    assertThat(world.reasons)
        .containsExactly("Prepare", "Starting", "Restore", "Confirm", "Running");
    world.reasons.clear();
  }

  void runUntil(String reason) {
    for (int tick = 0; tick < 5 * TIMEOUT; tick++) {
      world.run(1);
      if (world.status.reason().equals(reason)
          && world.status.observedGeneration() == world.goal().generation()) {
        return;
      }
    }
    throw new AssertionError("No " + reason + " after " + world.reasons + ": " + world.status);
  }

  /** Returns how many seconds it took. */
  int runUntilGone() {
    int seconds = 0;
    for (; world.exists(); seconds++) {
      world.run(1);
    }
    return seconds;
  }

  void assertStalled(String reason, String cause) {
    assertThat(world.status.reason()).isEqualTo(reason);
    assertThat(world.status.message()).contains(cause);
    assertThat(world.status.holds(Condition.STALLED)).isTrue();
  }

  /** The output grows, with no gap. That none is doubled is checked as it is published. */
  void assertPublishing() {
    long covered = world.position();
    world.run(5);
    assertThat(world.published()).isGreaterThan(covered);
  }

  void assertOnlyTheGoalRuns() {
    runUntil("Running");
    assertThat(world.kubernetes.sets).containsOnlyKeys(world.goal().revision());
    assertThat(world.kubernetes.replicas())
        .isEqualTo(Map.of(world.goal().revision(), world.goal().pods()));
    assertPublishing();
  }
}
