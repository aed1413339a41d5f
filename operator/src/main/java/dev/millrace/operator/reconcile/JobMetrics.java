package dev.millrace.operator.reconcile;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.StreamingJob;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToDoubleFunction;

/** Each job's status as gauges, and a count of the steps that all jobs take. */
final class JobMetrics {
  private static final Map<String, ToDoubleFunction<JobStatus>> GAUGES =
      Map.of(
          "millrace.job.ready", status -> status.holds(Condition.READY) ? 1 : 0,
          "millrace.job.stalled", status -> status.holds(Condition.STALLED) ? 1 : 0,
          "millrace.job.parallelism", JobStatus::parallelism,
          "millrace.job.last.checkpoint.timestamp.seconds", JobMetrics::lastCheckpointSeconds,
          "millrace.job.last.handover.pause.seconds", JobMetrics::pauseSeconds);

  private record Watched(AtomicReference<JobStatus> status, List<Meter> meters) {}

  private final MeterRegistry registry;
  private final Map<Tags, Watched> jobs = new ConcurrentHashMap<>();

  JobMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  void record(StreamingJob job, JobStatus status) {
    jobs.computeIfAbsent(tags(job), tags -> watch(tags, status)).status().set(status);
  }

  void countStep(String reason) {
    registry.counter("millrace.operator.steps", "reason", reason).increment();
  }

  void forget(StreamingJob job) {
    Watched watched = jobs.remove(tags(job));
    if (watched != null) {
      watched.meters().forEach(registry::remove);
    }
  }

  private Watched watch(Tags tags, JobStatus first) {
    AtomicReference<JobStatus> status = new AtomicReference<>(first);
    return new Watched(
        status,
        GAUGES.entrySet().stream()
            .<Meter>map(
                gauge ->
                    Gauge.builder(
                            gauge.getKey(), () -> gauge.getValue().applyAsDouble(status.get()))
                        .tags(tags)
                        .register(registry))
            .toList());
  }

  /** Prometheus keeps {@code job} and {@code namespace} for the scraped target. */
  private static Tags tags(StreamingJob job) {
    return Tags.of(
        "job_namespace", job.getMetadata().getNamespace(), "job_name", job.getMetadata().getName());
  }

  private static double lastCheckpointSeconds(JobStatus status) {
    JobStatus.Snapshot last = status.lastCheckpoint();
    return last == null ? Double.NaN : (double) Instant.parse(last.time()).getEpochSecond();
  }

  private static double pauseSeconds(JobStatus status) {
    JobStatus.LastHandover last = status.lastHandover();
    return last == null || last.pauseMillis() == null ? Double.NaN : last.pauseMillis() / 1000.0;
  }
}
