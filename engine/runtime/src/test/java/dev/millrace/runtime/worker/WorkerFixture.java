package dev.millrace.runtime.worker;

import static dev.millrace.runtime.control.ControlApi.HANDOVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.storage.FileStorage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Workers that run a {@link CountingJob} on one folder. */
abstract class WorkerFixture {
  static final long ROWS = 100_000;

  @TempDir Path folder;
  final CountingJob job = new CountingJob(ROWS);
  final List<TestWorker> workers = new ArrayList<>();

  @AfterEach
  void stopWorkers() throws Exception {
    for (TestWorker worker : workers) {
      worker.close();
    }
  }

  TestWorker start(String revision, int index) throws Exception {
    TestWorker worker = new TestWorker(new FileStorage(folder), job.graph("v1"), revision, index);
    workers.add(worker);
    return worker;
  }

  void feed(long perSplit) {
    job.available.set(perSplit);
    until(() -> job.output().size() >= perSplit * CountingJob.SPLITS);
    assertThat(job.output().equals(CountingJob.expected(perSplit))).as("exact output").isTrue();
  }

  static void handOver(TestWorker from, String revision, int parallelism) throws Exception {
    long before = from.status().job().assignment().number();
    until(() -> from.move(HANDOVER, revision, parallelism) == 200);
    until(() -> from.status().job().assignment().number() > before);
  }

  static void until(Callable<Boolean> condition) {
    Awaitility.await().atMost(Duration.ofSeconds(60)).until(condition);
  }
}
