package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.TestNamespace.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.StreamingJob;
import dev.millrace.runtime.util.Json;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(OnCluster.class)
@Isolated("It counts the API server's requests, and restarts the operator.")
@Tag("long")
class ManyJobsIT {
  private static final int JOBS = Integer.getInteger("millrace.jobs", 1000);
  private static final Duration LONG = Duration.ofMinutes(10);
  private static final Duration SELDOM = Duration.ofSeconds(5);

  /** Writes by anyone, to whatever the operator may touch but its lease. */
  private static final String WRITES =
      "apiserver_request_total.*resource=\"(streamingjobs|savepoints|statefulsets|pods|secrets|events"
          + "|persistentvolumeclaims)\".*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*";

  @Test
  void oneSmallOperatorManagesAThousandJobs(TestNamespace namespace) throws Exception {
    Cluster cluster = namespace.cluster;
    try (StandIns workers = new StandIns(namespace)) {
      create(namespace, 0, JOBS);
      awaitReady(cluster, JOBS);
      report(cluster, "All are Ready");

      // Kubernetes' own controllers may still be writing down what has happened.
      patiently().atMost(LONG).until(() -> writesDuring(cluster, () -> awaitVisits(workers)) == 0);
      report(cluster, "Nothing changes");
      workers.byJob.values().forEach(StandIns.Worker::takeCheckpoint);
      assertThat(writesDuring(cluster, () -> awaitVisits(workers))).isZero();
      report(cluster, "Each has taken a checkpoint and been asked again");
      assertNeverRestarted(cluster);

      assertThat(
              writesDuring(
                  cluster,
                  "(streamingjobs)",
                  () -> {
                    cluster.killOperator();
                    awaitReady(cluster, JOBS);
                  }))
          .as("writes to jobs by a new operator")
          .isZero();
      report(cluster, "A new operator has taken over");

      StandIns.Worker hanging = workers.byJob.get("job-0");
      hanging.hangs = true;
      namespace.awaitStatus("job-0", status -> !status.holds("Ready"));
      int calls = hanging.visits.get();
      awaitVisits(workers);
      assertThat(hanging.visits.get() - calls)
          .as("calls that hung while each other job was visited")
          .isBetween(1, JOBS / 10 + 5);
      create(namespace, JOBS, JOBS + 1);
      namespace.awaitReady("job-" + JOBS);
      report(cluster, "One hangs, and another has started");
      assertNeverRestarted(cluster);
    } finally {
      discard(namespace);
    }
  }

  private static void create(TestNamespace namespace, int first, int end) {
    String job =
        """
        apiVersion: millrace.dev/v1alpha1
        kind: StreamingJob
        metadata: {name: job-%1$d}
        spec:
          sql: %2$s
          storage: {uri: 's3://never-reached/job-%1$d'}
          podTemplate: {spec: {schedulerName: %3$s}}
        """;
    String sql = new String(Json.write(Ledger.sql("first")), StandardCharsets.UTF_8);
    String all =
        IntStream.range(first, end)
            .mapToObj(number -> job.formatted(number, sql, StandIns.SCHEDULER))
            .collect(Collectors.joining("---\n"));
    namespace.cluster.kubectl(namespace.name, all, "create", "--save-config", "-f", "-").orFail();
  }

  private static void awaitReady(Cluster cluster, int jobs) {
    patiently()
        .atMost(LONG)
        .pollInterval(SELDOM)
        .ignoreExceptions()
        .until(() -> sum(operatorPage(cluster), "millrace_job_ready.*job_name=\"job-.*") == jobs);
  }

  private static void awaitVisits(StandIns workers) {
    Map<StandIns.Worker, Integer> before =
        workers.byJob.values().stream().collect(Collectors.toMap(it -> it, it -> it.visits.get()));
    patiently()
        .until(() -> before.keySet().stream().allMatch(it -> it.visits.get() > before.get(it)));
  }

  private static double writesDuring(Cluster cluster, Runnable span) {
    return writesDuring(cluster, "", span);
  }

  private static double writesDuring(Cluster cluster, String resource, Runnable span) {
    String series = "(?=.*resource=\"" + resource + ")" + WRITES;
    double before =
        sum(cluster.kubectl("default", "", "get", "--raw", "/metrics").orFail(), series);
    assertThat(before).isPositive();
    span.run();
    return sum(cluster.kubectl("default", "", "get", "--raw", "/metrics").orFail(), series)
        - before;
  }

  private static void assertNeverRestarted(Cluster cluster) {
    Pod operator = cluster.operator();
    assertThat(operator.getSpec().getContainers().get(0).getResources().getLimits().get("memory"))
        .hasToString("256Mi");
    assertThat(operator.getStatus().getContainerStatuses().get(0).getRestartCount()).isZero();
  }

  private static void report(Cluster cluster, String moment) {
    String page = operatorPage(cluster);
    String peak =
        cluster
            .kubectl(
                Cluster.OPERATOR_NAMESPACE,
                "",
                "exec",
                cluster.operator().getMetadata().getName(),
                "--",
                "grep",
                "-E",
                "VmHWM|RssAnon",
                "/proc/1/status")
            .orFail();
    System.out.printf(
        "%tT %s: %.1f CPU-seconds so far, %.1f s of them collecting, live heap %.0f MiB, %s%n",
        System.currentTimeMillis(),
        moment,
        sum(page, "process_cpu_time_ns_total.*") / 1e9,
        sum(page, "jvm_gc_pause_seconds_sum.*"),
        sum(page, "jvm_gc_live_data_size_bytes.*") / (1 << 20),
        peak.strip().replaceAll("\\s+", " "));
  }

  /** The stand-ins keep nothing, so there is no last savepoint to wait for. */
  private static void discard(TestNamespace namespace) {
    Cluster cluster = namespace.cluster;
    var operator =
        cluster
            .client
            .apps()
            .deployments()
            .inNamespace(Cluster.OPERATOR_NAMESPACE)
            .withName("millrace-operator");
    Pod pod = cluster.operator();
    operator.scale(0);
    patiently().until(() -> cluster.client.resource(pod).get() == null);
    var jobs = cluster.client.resources(StreamingJob.class).inNamespace(namespace.name);
    List<StreamingJob> all = jobs.list().getItems();
    all.parallelStream()
        .forEach(
            job ->
                jobs.resource(job)
                    .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"metadata\": {\"finalizers\": null}}"));
    namespace.kubectl("delete", "namespace", namespace.name, "--timeout=" + LONG.toSeconds() + "s");
    operator.scale(1);
    operator.waitUntilReady(LONG.toSeconds(), java.util.concurrent.TimeUnit.SECONDS);
  }

  private static String operatorPage(Cluster cluster) {
    return cluster.metrics(cluster.operator(), 8080);
  }

  private static double sum(String page, String series) {
    return page.lines()
        .filter(Pattern.compile(series).asMatchPredicate())
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
