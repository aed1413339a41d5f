package dev.millrace.sql.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Windowing;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class WindowClockTest {
  private static final long HALF_HOUR = 1_800_000;

  private final WindowClock berlin =
      new WindowClock(
          new Windowing(Windowing.Kind.TUMBLE, 1, 1, 0, TimeKind.EVENT, true),
          ZoneId.of("Europe/Berlin"));

  private static long at(String time) {
    return Instant.parse(time + ":00Z").toEpochMilli();
  }

  @Test
  void aRepeatedHourClosesInItsSecondPass() {
    assertThat(berlin.wallTime(at("2024-10-27T00:30"))).isEqualTo(at("2024-10-27T02:30"));
    assertThat(berlin.wallTime(at("2024-10-27T01:30"))).isEqualTo(at("2024-10-27T02:30"));
    assertThat(berlin.closedThrough(at("2024-10-27T00:45"))).isEqualTo(at("2024-10-27T02:00"));
    assertThat(berlin.closingWatermark(at("2024-10-27T02:30")))
        .isEqualTo(at("2024-10-27T01:30") - 1);
  }

  @Test
  void theClosingWatermarkIsTheFirstThatCloses() {
    for (String midnight : new String[] {"2024-03-31T00:00", "2024-10-27T00:00"}) {
      for (int half = 0; half < 10; half++) {
        long end = at(midnight) + half * HALF_HOUR;
        long watermark = berlin.closingWatermark(end);
        assertThat(berlin.closedThrough(watermark)).isGreaterThanOrEqualTo(end);
        assertThat(berlin.closedThrough(watermark - 1)).isLessThan(end);
      }
    }
  }
}
