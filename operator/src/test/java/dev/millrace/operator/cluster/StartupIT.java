package dev.millrace.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Prints the time from {@code kubectl apply} to the first record, which is only as good as the
 * machine is idle.
 */
@ExtendWith(OnCluster.class)
@Isolated("It measures time.")
@Tag("long")
class StartupIT {
  private static final String SQL =
      Counter.SQL
          + """
      CREATE TABLE shown (n INT, so_far BIGINT) WITH ('connector' = 'print');
      INSERT INTO shown SELECT * FROM counted;
      """;

  @Test
  void aJobWithAllDefaultsPrintsItsFirstRecord(TestNamespace namespace) {
    for (String job : List.of("first", "second", "third")) {
      Instant applied = Instant.now();
      namespace.apply(job, Map.of("sql", SQL));
      namespace.awaitStatus(job, status -> status.lastCheckpoint() != null);
      String[] first =
          TestNamespace.patiently()
              .until(
                  () ->
                      namespace
                          .kubectl(
                              "logs", "-l", "millrace.dev/job=" + job, "--timestamps", "--tail=-1")
                          .lines()
                          .filter(line -> line.contains("+I["))
                          .findFirst()
                          .orElse(""),
                  line -> !line.isEmpty())
              .split(" ", 2);

      assertThat(first[1]).isEqualTo("+I[1, 1]");
      System.out.printf(
          "From apply to the first record of the %s job: %d ms%n",
          job, Duration.between(applied, Instant.parse(first[0])).toMillis());
      namespace.delete(job);
    }
  }
}
