package dev.millrace.runtime.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InputWatermarksTest {
  private final InputWatermarks watermarks = new InputWatermarks(2);

  @Test
  void theSlowestActiveChannelDecides() {
    watermarks.advance(0, 50);
    assertThat(watermarks.combined()).isEqualTo(Long.MIN_VALUE);
    watermarks.advance(1, 20);
    assertThat(watermarks.combined()).isEqualTo(20);
    watermarks.setIdle(1, true);
    assertThat(watermarks.combined()).isEqualTo(50);
    assertThat(watermarks.isIdle()).isFalse();
  }

  @Test
  void anEndedChannelDoesNotEndTimeForAnIdleOne() {
    watermarks.advance(0, Long.MAX_VALUE);
    watermarks.advance(1, 20);
    watermarks.setIdle(1, true);
    assertThat(watermarks.isIdle()).isTrue();
    assertThat(watermarks.combined()).isEqualTo(20);
  }
}
