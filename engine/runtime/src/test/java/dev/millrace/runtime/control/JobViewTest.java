package dev.millrace.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobViewTest {
  @Test
  void aCheckpointIsOverdueFiveMinutesAfterItsInterval() {
    SnapshotInfo last = new SnapshotInfo(1, false, "a", 0);
    JobView job =
        new JobView(
            3, "l", "uid", null, null, true, last, null, true, false, null, List.of(), List.of());

    assertThat(job.overdue(Duration.ofHours(1), Duration.ofMinutes(65).toMillis())).isNull();
    assertThat(job.overdue(Duration.ofHours(1), Duration.ofMinutes(66).toMillis()))
        .contains("since 1970-01-01T00:00:00Z");
  }
}
