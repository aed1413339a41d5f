package dev.millrace.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.JobStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PaceTest {
  @Test
  void onlyANewerCheckpointWaitsAndOnlyAmongManyJobs() {
    JobStatus written = status(1, 0);

    assertThat(Pace.isWorthWriting(written, status(1, 0), 1)).isFalse();
    assertThat(Pace.isWorthWriting(written, status(1, 10), 30)).isTrue();
    assertThat(Pace.isWorthWriting(written, status(1, 10), 1000)).isFalse();
    assertThat(Pace.isWorthWriting(written, status(1, 300), 1000)).isTrue();
    assertThat(Pace.isWorthWriting(written, status(2, 10), 1000)).isTrue();
    assertThat(Pace.isWorthWriting(JobStatus.UNSEEN, written, 1000)).isTrue();
  }

  private static JobStatus status(int parallelism, int second) {
    String text = "parallelism: %d\nlastCheckpoint: {id: %d, uri: a, time: '%s'}";
    return new KubernetesSerialization()
        .unmarshal(
            text.formatted(parallelism, second, Instant.ofEpochSecond(second)), JobStatus.class);
  }
}
