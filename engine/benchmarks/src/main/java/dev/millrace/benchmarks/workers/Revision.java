package dev.millrace.benchmarks.workers;

import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.Preparation;
import dev.millrace.runtime.control.PrepareRequest;
import dev.millrace.runtime.control.WorkerStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The worker processes of one program, which it rescales in the operator's steps. */
public final class Revision implements AutoCloseable {
  /** Starts the worker with that index. */
  public interface Starter {
    WorkerProcess start(int index) throws IOException;
  }

  private final String name;
  private final Starter starter;
  private final List<WorkerProcess> workers = new ArrayList<>();

  public Revision(String name, Starter starter) {
    this.name = name;
    this.starter = starter;
  }

  /**
   * Starts the job or hands it over, one subtask to a worker, and returns once that is confirmed.
   */
  public JobView scaleTo(int parallelism) throws IOException, InterruptedException {
    while (workers.size() < parallelism) {
      workers.add(starter.start(workers.size()));
    }
    PrepareRequest preparation = new PrepareRequest(parallelism, List.of(), null);
    Processes.await(
        "the workers to prepare",
        () ->
            workers.subList(0, parallelism).stream()
                    .map(worker -> worker.post(ControlApi.PREPARE, preparation))
                    .filter(Revision::hasCaughtUp)
                    .count()
                == parallelism);
    Assignment current = view().assignment();
    long expected = current == null ? Assignment.NONE : current.number();
    AssignRequest request = new AssignRequest(expected, name, parallelism, "Rescale", 0, false);
    String call = current == null ? ControlApi.ASSIGN : ControlApi.HANDOVER;
    Processes.await(
        "the handover", () -> isConfirmed(workers.get(0).post(call, request), expected));
    while (workers.size() > parallelism) {
      workers.remove(workers.size() - 1).close();
    }
    return view();
  }

  /** Kills a worker, and starts another in its place. */
  public void replace(int index) throws IOException {
    workers.get(index).close();
    workers.set(index, starter.start(index));
  }

  public List<WorkerProcess> workers() {
    return List.copyOf(workers);
  }

  public JobView view() {
    WorkerStatus status = Objects.requireNonNull(workers.get(0).status(), "Worker 0 is silent");
    return Objects.requireNonNull(status.job(), status.problem());
  }

  @Override
  public void close() {
    workers.forEach(WorkerProcess::close);
  }

  private static boolean hasCaughtUp(@Nullable WorkerStatus status) {
    Preparation preparation = status == null ? null : status.preparation();
    if (status != null && status.state() == WorkerStatus.State.REFUSED) {
      throw new IllegalStateException(status.problem());
    }
    return preparation != null && preparation.stage() == Preparation.Stage.CAUGHT_UP;
  }

  private static boolean isConfirmed(@Nullable WorkerStatus status, long before) {
    JobView job = status == null ? null : status.job();
    Assignment assignment = job == null ? null : job.assignment();
    return job != null && assignment != null && assignment.number() != before && job.confirmed();
  }
}
