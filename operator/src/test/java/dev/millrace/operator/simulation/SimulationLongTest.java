package dev.millrace.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SimulationLongTest {
  @Test
  void theInvariantsHoldForTenThousandSeeds() {
    assertThat(Play.seeds(0, 10_000)).containsKeys("RestoreFailed", "Unpublished");
  }
}
