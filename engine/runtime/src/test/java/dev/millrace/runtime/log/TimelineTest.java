package dev.millrace.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.Timeline.Handover;
import dev.millrace.runtime.storage.MemoryStorage;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private final MemoryStorage storage = new MemoryStorage();
  private final JobLog log = new JobLog(storage, new Random(1));

  @Test
  void pausesRestartsAndFailedHandoversOutliveTheirCoordinators() throws IOException {
    log.assign("job", request("a", 1, "Start"));
    Ownership first = log.claim("job", "a", "here");
    first.snapshot(snapshot(1), false, 3, 1000);
    first.handOverAt(snapshot(2), false, 1000, request("a", 4, "Rescale"), 5000);
    log.claim("job", "a", "here").snapshot(snapshot(3), false, 3, 5080);
    Ownership restarted = log.claim("job", "a", "there");
    restarted.snapshot(snapshot(4), false, 3, 7000);
    restarted.handOver(request("b", 4, "Upgrade"), 9000);
    log.assign("job", request("a", 4, "Rollback"));

    assertThat(handovers())
        .containsExactly(
            new Handover("Start", "a", 1, null, 1000L, 1),
            new Handover("Rescale", "a", 4, 5000L, 5080L, 2),
            new Handover("Upgrade", "b", 4, 9000L, null, 0),
            new Handover("Rollback", "a", 4, null, null, 0));
  }

  @Test
  void onlyTheLastAreKept() throws IOException {
    for (int parallelism = 1; parallelism <= 30; parallelism++) {
      log.assign("job", request("a", parallelism, "Rescale"));
    }
    assertThat(handovers()).extracting(Handover::parallelism).hasSize(12).endsWith(29, 30);
  }

  private List<Handover> handovers() throws IOException {
    return new JobLog(storage, new Random(2)).tail().state().placement().timeline().handovers();
  }

  private AssignRequest request(String revision, int parallelism, String reason)
      throws IOException {
    return new AssignRequest(
        log.tail().state().assignmentNumber(), revision, parallelism, reason, 0, false);
  }

  private static SnapshotInfo snapshot(long id) {
    return new SnapshotInfo(id, false, "snapshot-" + id, 0);
  }
}
