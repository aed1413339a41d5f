package dev.millrace.api.environment;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A job that runs while its program goes on. */
public final class JobClient {
  private final CompletableFuture<?> job;
  private final CompletableFuture<JobExecutionResult> result;

  JobClient(CompletableFuture<?> job, Supplier<JobExecutionResult> outcome) {
    this.job = job;
    this.result = job.thenApply(finished -> outcome.get());
  }

  public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
    return result.copy();
  }

  /** Completes when the job has finished. */
  public CompletableFuture<Map<String, Object>> getAccumulators() {
    return result.thenApply(JobExecutionResult::getAllAccumulatorResults);
  }

  public CompletableFuture<JobStatus> getJobStatus() {
    JobStatus status = JobStatus.RUNNING;
    if (job.isDone()) {
      JobStatus failure = job.isCancelled() ? JobStatus.CANCELED : JobStatus.FAILED;
      status = job.isCompletedExceptionally() ? failure : JobStatus.FINISHED;
    }
    return CompletableFuture.completedFuture(status);
  }

  /** Asks the job to stop, and does not wait for that. */
  public CompletableFuture<Void> cancel() {
    job.cancel(false);
    return CompletableFuture.allOf();
  }
}
