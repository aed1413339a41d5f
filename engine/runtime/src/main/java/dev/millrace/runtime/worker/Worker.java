package dev.millrace.runtime.worker;

import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.JobMetrics;
import dev.millrace.runtime.metrics.WorkerPage;
import dev.millrace.runtime.protocol.Failure;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process of a revision. It answers the control API from the start, also when its program is
 * refused, so that the cause can be shown and the storage released.
 */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final long REPLAN_MILLIS = 10_000;

  private final WorkerIdentity identity;
  private final SnapshotStore snapshots;
  private final JobLog log;
  private final ControlServer control;
  private volatile Standing standing = new Standing(State.STARTING, null, Assignment.NONE);
  private volatile @Nullable Participant participant;
  private volatile Duration checkpointInterval = Duration.ZERO;
  private volatile long stoppingAssignment = Assignment.NONE;

  public Worker(WorkerIdentity identity, Storage storage) throws IOException {
    this.identity = identity;
    this.snapshots = new SnapshotStore(storage);
    this.log = new JobLog(storage, new SecureRandom());
    this.control = new ControlServer(identity, new Actions());
  }

  public int controlPort() {
    return control.port();
  }

  /** Plans the program and then serves it. Returns only by being interrupted. */
  public void run(Supplier<JobSetup> planner, PrintStream standardOutput)
      throws IOException, InterruptedException {
    JobSetup setup = plan(planner);
    checkpointInterval = setup.settings().checkpointInterval();
    JobMetrics metrics = new JobMetrics();
    try (Participant joined = new Participant(setup, identity, standardOutput, metrics)) {
      participant = joined;
      new Duty(setup, identity, log, joined, this::show).run();
    }
  }

  @Override
  public void close() {
    control.close();
  }

  /** A refusal can pass without an edit, as when an input folder appears. */
  private JobSetup plan(Supplier<JobSetup> planner) throws InterruptedException {
    while (true) {
      try {
        return planner.get();
      } catch (RuntimeException e) {
        String problem = Failure.of("Planning", e).message();
        if (!problem.equals(standing.problem())) {
          LOG.error(problem);
        }
        standing = new Standing(State.REFUSED, problem, Assignment.NONE);
        Thread.sleep(REPLAN_MILLIS);
      }
    }
  }

  private void show(Standing next) {
    if (next.state() != State.RUNNING) {
      stoppingAssignment = Assignment.NONE;
    }
    standing = next;
  }

  private final class Actions implements ControlServer.Actions {
    private @Nullable WorkerPage page;

    @Override
    public WorkerStatus status(@Nullable String ofRequest) {
      Standing now = standing;
      String problem = ofRequest != null ? ofRequest : now.problem();
      JobView job = null;
      try {
        job = view();
        if (problem == null && now.state() == State.RUNNING) {
          problem = job.overdue(checkpointInterval, System.currentTimeMillis());
        }
      } catch (IOException | RuntimeException e) {
        problem = Failure.of("The job's storage", e).message();
      }
      boolean stopping = now.state() == State.RUNNING && now.assignment() == stoppingAssignment;
      return new WorkerStatus(
          ControlApi.VERSION,
          identity.revision(),
          identity.index(),
          stopping ? State.STOPPING : now.state(),
          problem,
          now.assignment(),
          job,
          null,
          List.of());
    }

    @Override
    public boolean handOver(AssignRequest request) {
      Participant joined = participant;
      State state = standing.state();
      if (joined == null
          || (state != State.RUNNING && state != State.STOPPING)
          || !joined.handOver(request)) {
        return false;
      }
      stoppingAssignment = request.expected();
      return true;
    }

    @Override
    public boolean assign(AssignRequest request) throws IOException {
      snapshots.requireLog(log.tail());
      return log.assign(identity.resource(), request);
    }

    @Override
    public boolean release() throws IOException {
      return log.release(identity.resource());
    }

    @Override
    public synchronized String metrics() {
      // Made at the first scrape, so that its libraries do not delay the job's start.
      if (page == null) {
        page = new WorkerPage(this::content);
      }
      return page.scrape();
    }

    @Override
    public @Nullable JobFigures figures() throws InterruptedException {
      Participant joined = participant;
      return joined == null ? null : joined.figures();
    }

    private WorkerPage.@Nullable Content content() {
      Participant joined = participant;
      return joined == null ? null : joined.page();
    }

    private JobView view() throws IOException {
      LogEntry tail = log.tail();
      snapshots.requireLog(tail);
      return tail.state().view(tail.number());
    }
  }
}
