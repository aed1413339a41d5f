package dev.millrace.runtime.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllowanceTest {
  private static final long MILLISECOND = 1_000_000;

  @ParameterizedTest
  @ValueSource(longs = {10_000, MILLISECOND, 5 * MILLISECOND, 60 * MILLISECOND})
  void settlesAtWhatIsThroughInAFifthOfASecond(long nanosPerRecord) {
    Allowance allowance = new Allowance(1 << 20);
    for (int round = 0; round < 30; round++) {
      allowance.observe(allowance.records(), allowance.records() * nanosPerRecord);
    }
    assertThat(allowance.records() * nanosPerRecord).isBetween(50 * MILLISECOND, 200 * MILLISECOND);
  }

  @Test
  void comesBackToTheMostAfterAStall() {
    Allowance allowance = new Allowance(2048);
    allowance.observe(256, 60_000 * MILLISECOND);
    assertThat(allowance.records()).isEqualTo(1);
    for (int round = 0; round < 11; round++) {
      allowance.observe(allowance.records(), MILLISECOND);
    }
    assertThat(allowance.records()).isEqualTo(2048);
  }

  @Test
  void aTrickleRaisesNothing() {
    Allowance allowance = new Allowance(2048);
    for (int round = 0; round < 100; round++) {
      allowance.observe(1, MILLISECOND);
    }
    assertThat(allowance.records()).isEqualTo(256);
  }
}
