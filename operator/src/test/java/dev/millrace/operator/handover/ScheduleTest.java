package dev.millrace.operator.handover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.JobSpec;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private static final Instant A_WEDNESDAY = Instant.parse("2026-03-18T10:17:30Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          * * * * *         | 2026-03-18T10:17:00Z
          */15 * * * *      | 2026-03-18T10:15:00Z
          20/30 * * * *     | 2026-03-18T09:50:00Z
          0,45 */6 * * *    | 2026-03-18T06:45:00Z
          30 22-2 * * ?     | 2026-03-18T02:30:00Z
          0 12 * * mon-fri  | 2026-03-17T12:00:00Z
          0 0 * * 7         | 2026-03-15T00:00:00Z
          0 0 * * 5-7       | 2026-03-15T00:00:00Z
          0 0 * * SAT-SUN   | 2026-03-15T00:00:00Z
          0 0 17 * 0        | 2026-03-17T00:00:00Z
          0 0 */2 * 1       | 2026-03-09T00:00:00Z
          5 4 31 Jan,feb *  | 2026-01-31T04:05:00Z
          @monthly          | 2026-03-01T00:00:00Z
          @yearly           |
          0 0 30 2 *        |
          """)
  void findsTheLastTimeThatIsDue(String expression, Instant last) {
    assertThat(expression).matches(JobSpec.CRON);
    assertThat(
            new Schedule(expression)
                .lastBetween(Instant.parse("2026-01-01T00:00:00Z"), A_WEDNESDAY))
        .isEqualTo(last);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "60 * * * *",
        "* 24 * * *",
        "* * 0 * *",
        "* * * 13 *",
        "* * * * 8",
        "*/0 * * * *",
        "* * * *",
        "* * * * * *",
        "1, * * * *",
        "@often"
      })
  void theSchemaTurnsDownWhatItCouldNotRead(String expression) {
    assertThat(expression).doesNotMatch(JobSpec.CRON);
  }
}
