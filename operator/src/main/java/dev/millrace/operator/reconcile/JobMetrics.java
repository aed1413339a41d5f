package dev.millrace.operator.reconcile;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.StreamingJob;
import dev.millrace.runtime.metrics.Families;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each job's status as gauges, and a count of the steps that all jobs take. */
final class JobMetrics {
  /** A job whose finalizer was removed by hand goes without notice, and is then not seen again. */
  private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(10);

  private record Seen(JobStatus status, boolean unsettled, Instant time) {}

  private record Name(String namespace, String name) {
    static Name of(StreamingJob job) {
      return new Name(job.getMetadata().getNamespace(), job.getMetadata().getName());
    }
  }

  private final PrometheusMeterRegistry registry;
  private final Map<Name, Seen> jobs = new ConcurrentHashMap<>();

  JobMetrics(PrometheusMeterRegistry registry) {
    this.registry = registry;
    MultiCollector collector = this::collect;
    registry.getPrometheusRegistry().register(collector);
  }

  void record(StreamingJob job, JobStatus status) {
    jobs.put(Name.of(job), new Seen(status, status.holds(Condition.RECONCILING), Instant.now()));
  }

  void countStep(String reason) {
    registry.counter("millrace.operator.steps", "reason", reason).increment();
  }

  void forget(StreamingJob job) {
    jobs.remove(Name.of(job));
  }

  long unsettledJobs() {
    return jobs.values().stream().filter(Seen::unsettled).count();
  }

  private MetricSnapshots collect() {
    Instant oldest = Instant.now().minus(FORGOTTEN_AFTER);
    jobs.values().removeIf(seen -> seen.time.isBefore(oldest));
    Families page = new Families();
    // Prometheus keeps the labels job and namespace for the scraped target.
    jobs.forEach(
        (job, seen) ->
            add(
                page,
                Labels.of("job_namespace", job.namespace, "job_name", job.name),
                seen.status));
    return page.build();
  }

  private static void add(Families page, Labels job, JobStatus status) {
    page.gauge("millrace_job_ready", "1 while Ready", job, status.holds(Condition.READY) ? 1 : 0);
    page.gauge(
        "millrace_job_stalled", "1 while Stalled", job, status.holds(Condition.STALLED) ? 1 : 0);
    page.gauge("millrace_job_parallelism", "What runs now", job, status.parallelism());
    if (status.lastCheckpoint() != null) {
      page.gauge(
          "millrace_job_last_checkpoint_timestamp_seconds",
          "When the newest checkpoint completed",
          job,
          Instant.parse(status.lastCheckpoint().time()).getEpochSecond());
    }
    if (status.lastHandover() != null && status.lastHandover().pauseMillis() != null) {
      page.gauge(
          "millrace_job_last_handover_pause_seconds",
          "How long the last handover stopped processing",
          job,
          status.lastHandover().pauseMillis() / 1e3);
    }
    if (status.autoscaler() != null) {
      page.gauge(
          "millrace_job_autoscaler_limited",
          "1 while the job is overloaded and does not grow",
          job,
          status.autoscaler().limit() == null ? 0 : 1);
    }
  }
}
