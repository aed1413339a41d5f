package dev.millrace.runtime.worker;

import static dev.millrace.runtime.control.ControlApi.ASSIGN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.checkpoint.Collector;
import dev.millrace.runtime.checkpoint.Savepoints;
import dev.millrace.runtime.control.SavepointRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.storage.FileStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Processes that outlive their replacement, and what dead ones leave behind. */
class StaleWorkerTest extends WorkerFixture {
  @Test
  void twoLiveWorkersInOnePlaceDoNotEndEveryClaim() throws Exception {
    start("a", 1);
    start("a", 1);
    start("a", 0).move(ASSIGN, "a", 2);
    feed(1_000);
    feed(2_000);
  }

  @Test
  void aReplacedCoordinatorThatFailsForAnotherReasonDoesNotClaimBack() throws Exception {
    TestWorker stale = start("a", 0);
    TestWorker follower = start("a", 1);
    stale.move(ASSIGN, "a", 2);
    feed(1_000);
    follower.close();
    JobLog log = new JobLog(new FileStorage(folder), new Random(1));
    long taken = log.claim("uid", "a", "127.0.0.1:1").claim();
    until(() -> stale.status().state() == State.STANDBY);
    assertThat(log.tail().number()).isEqualTo(taken);
  }

  @Test
  void aLogEntryThatWasNeverFinishedIsCollected() throws Exception {
    Path left = Files.createDirectories(folder.resolve("scratch")).resolve("0".repeat(17) + "1.x");
    Files.createFile(left);
    start("a", 0).move(ASSIGN, "a", 1);
    feed(1_000);
    assertThat(left).doesNotExist();
  }

  @Test
  void aSavepointThatIsBeingWrittenIsNotCollected() throws Exception {
    TestWorker worker = start("a", 0);
    worker.move(ASSIGN, "a", 1);
    feed(1_000);
    long claim = new JobLog(new FileStorage(folder), new Random(1)).tail().state().claim().number();
    handOver(worker, "a", 0);
    JobState job = new JobLog(new FileStorage(folder), new Random(1)).tail().state();
    Savepoints savepoints =
        new Savepoints(new Swept(new FileStorage(folder), claim, job.snapshots()));
    savepoints.write(new SavepointRequest("slow", 0), job.newestSnapshot());
    assertThat(savepoints.names()).containsExactly("slow");
  }

  /** Collects in the middle of each write. */
  private record Swept(Storage inner, long claim, List<SnapshotInfo> retained) implements Storage {
    @Override
    public boolean createIfAbsent(String path, Content content) throws IOException {
      return inner.createIfAbsent(
          path,
          out -> {
            new Collector(inner, claim).keepOnly(retained);
            content.writeTo(out);
          });
    }

    @Override
    public byte[] read(String path) throws IOException {
      return inner.read(path);
    }

    @Override
    public InputStream open(String path, long offset) throws IOException {
      return inner.open(path, offset);
    }

    @Override
    public List<String> list(String path) throws IOException {
      return inner.list(path);
    }

    @Override
    public void delete(String path) throws IOException {
      inner.delete(path);
    }

    @Override
    public String describe(String path) {
      return inner.describe(path);
    }
  }
}
