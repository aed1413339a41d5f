package dev.millrace.benchmarks.running;

import dev.millrace.benchmarks.workers.Processes;
import dev.millrace.benchmarks.workers.Revision;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.SubtaskFigures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs with a shuffle at full speed on one worker and on two. The arguments are the launcher,
 * and a folder that holds {@code JavaJobs} as {@code job.jar}.
 */
public final class TwoWorkers {
  /** The network's code runs once for many records, so the JIT compiler gets to it late. */
  private static final long WARMING_MILLIS = 42_000;

  /** One checkpoint. */
  private static final long MEASURED_MILLIS = 10_000;

  private static final String QUERY =
      """
      CREATE TABLE visits (visitor BIGINT, amount INT, page STRING) WITH (
        'connector' = 'datagen', 'rows-per-second' = '1000000000',
        'fields.visitor.min' = '1', 'fields.visitor.max' = '100000',
        'fields.amount.min' = '1', 'fields.amount.max' = '1000', 'fields.page.length' = '16');
      CREATE TABLE totals (visitor BIGINT, visits BIGINT, amount BIGINT, page STRING)
        WITH ('connector' = 'blackhole');
      INSERT INTO totals SELECT visitor, COUNT(*), SUM(CAST(amount AS BIGINT)), MAX(page) FROM visits GROUP BY visitor;
      """;

  private TwoWorkers() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Jobs jobs = new Jobs(arguments[0], Path.of(arguments[1]));
    System.out.printf("%-8s %12s %12s %6s%n", "job", "one worker", "two workers", "share");
    compare("SQL", jobs, Files.writeString(jobs.work().resolve("job.sql"), QUERY), List.of());
    compare("Java", jobs, jobs.work().resolve("job.jar"), List.of("reduce", "1000000000000"));
  }

  private static void compare(String name, Jobs jobs, Path program, List<String> arguments)
      throws IOException, InterruptedException {
    double one = recordsPerCpuSecond(jobs.onWorkers(1, program, arguments));
    double two = recordsPerCpuSecond(jobs.onWorkers(2, program, arguments));
    System.out.printf(
        Locale.ROOT, "%-8s %,12.0f %,12.0f %5.0f%%%n", name, one, two, 100 * two / one);
  }

  private static double recordsPerCpuSecond(Revision revision) throws InterruptedException {
    try (revision) {
      Thread.sleep(WARMING_MILLIS);
      // The first answers cost the loading of their code, and may come too late to count.
      Processes.await("the figures of all workers", () -> figures(revision) != null);
      long records = recordsRead(revision);
      double seconds = Jobs.cpuSeconds(Jobs.processes(revision));
      Thread.sleep(MEASURED_MILLIS);
      return (recordsRead(revision) - records)
          / (Jobs.cpuSeconds(Jobs.processes(revision)) - seconds);
    }
  }

  private static @Nullable JobFigures figures(Revision revision) {
    JobFigures figures = revision.workers().get(0).figures();
    return figures != null && figures.coversAllSubtasks() ? figures : null;
  }

  private static long recordsRead(Revision revision) {
    JobFigures figures = Objects.requireNonNull(figures(revision), "A worker has not answered");
    return figures.nodes().get(0).subtasks().stream().mapToLong(SubtaskFigures::recordsOut).sum();
  }
}
