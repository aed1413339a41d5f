package dev.millrace.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Step;
import dev.millrace.operator.simulation.FaultyStorage.Fencing;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Random edits under random faults. {@code -Dmillrace.seed=N} starts at another seed. */
class SimulationTest {
  private static final long FIRST = Long.getLong("millrace.seed", 0);

  @Test
  void theInvariantsHoldWhateverFails() {
    Map<String, Integer> seen = Play.seeds(FIRST, FIRST + 300);

    assertThat(seen)
        .as("the runs must reach what they are meant to try")
        .containsKeys(
            "fenced",
            "stall",
            "savepoint",
            "failed request",
            "published at rest",
            "chores pod",
            "bare pod",
            "scheduled",
            "Saved",
            "SavepointSkipped",
            "NoRoom",
            "RolledBack",
            "Refused",
            "CannotStart",
            "NotAllowed",
            "Resuming",
            "Suspended",
            "Finished",
            "RestoreFrom",
            "StateLost",
            "StorageChanged",
            "StorageInUse",
            "TakingOver",
            "Release");
    for (Step step : Step.values()) {
      assertThat(seen).containsKey("operator killed in " + step);
    }
  }

  @Test
  void theyBreakWithoutFencing() {
    Set<Invariant> broken = EnumSet.noneOf(Invariant.class);
    for (long seed = 0; seed < 200 && !broken.contains(Invariant.SINGLE_OWNER); seed++) {
      try {
        new Play(seed, Fencing.OVERWRITE).run();
      } catch (Invariant.Violation violation) {
        broken.add(violation.invariant);
      }
    }
    assertThat(broken).contains(Invariant.SINGLE_OWNER);
  }
}
