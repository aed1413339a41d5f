package dev.millrace.operator.autoscale;

import dev.millrace.operator.resource.AutoscalerStatus;
import dev.millrace.operator.resource.Autoscaling;
import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobSpec;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Phase;
import dev.millrace.operator.resource.StreamingJob;
import dev.millrace.runtime.metrics.JobFigures;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Measures the jobs that have {@code autoscaling}, and carries out what the policy advises. */
public final class Autoscaler {
  /** The world outside, for one job. */
  public interface Controls {
    /** Null if the job's coordinator gives none. */
    @Nullable JobFigures figures();

    /** Sets {@code spec.parallelism}. False if the job has changed since it was read. */
    boolean scale(int parallelism);

    void tell(boolean warning, String reason, String message);
  }

  private record Watch(long generation, History history, Instant due) {}

  private final Tuning tuning;
  private final Map<String, Watch> watches = new ConcurrentHashMap<>();

  public Autoscaler(Tuning tuning) {
    this.tuning = tuning;
  }

  /** Takes the status that is about to be written, and returns it with the autoscaler's part. */
  public JobStatus step(StreamingJob job, JobStatus status, Controls controls, Instant now) {
    JobSpec spec = job.getSpec();
    Autoscaling bounds = spec.autoscaling();
    if (bounds == null
        || spec.suspend()
        || spec.parallelism() == 0
        || job.isMarkedForDeletion()
        || status.phase() == Phase.FINISHED) {
      forget(job);
      return bounds == null ? status.withAutoscaler(null) : status;
    }
    AutoscalerStatus memory =
        Objects.requireNonNullElse(status.autoscaler(), AutoscalerStatus.NONE);
    Subject subject =
        new Subject(
            bounds.min(),
            Math.min(bounds.max(), spec.maxParallelism()),
            bounds.targetShare(),
            job.getMetadata().getGeneration(),
            spec.parallelism(),
            status.parallelism(),
            status.holds(Condition.STALLED),
            memory);
    History history = History.EMPTY;
    if (status.holds(Condition.READY) && status.parallelism() == spec.parallelism()) {
      history = measure(job, subject, controls, now);
    } else {
      forget(job);
    }
    Advice advice = Policy.advise(subject, history, tuning, now);
    boolean rescales = advice.parallelism() != spec.parallelism();
    if (advice.memory().equals(memory) || (rescales && !controls.scale(advice.parallelism()))) {
      return status;
    }
    boolean limited = advice.memory().limit() != null;
    controls.tell(
        limited,
        rescales || !limited ? "Autoscale" : "AutoscaleLimited",
        Objects.requireNonNull(advice.memory().message()));
    return status.withAutoscaler(advice.memory());
  }

  public void forget(StreamingJob job) {
    watches.remove(job.getMetadata().getUid());
  }

  private History measure(StreamingJob job, Subject subject, Controls controls, Instant now) {
    Watch watch = watches.get(job.getMetadata().getUid());
    if (watch == null || watch.generation != subject.generation()) {
      watch = new Watch(subject.generation(), History.EMPTY, now);
    }
    JobFigures figures = now.isBefore(watch.due) ? null : controls.figures();
    if (figures == null || figures.parallelism() != subject.parallelism()) {
      return watch.history;
    }
    History history = watch.history.after(figures, subject.target(), tuning);
    Instant due = figures.equals(history.reading()) ? now.plusMillis(tuning.intervalMillis()) : now;
    watches.put(job.getMetadata().getUid(), new Watch(subject.generation(), history, due));
    return history;
  }
}
