package dev.millrace.runtime.worker;

import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.Chore;
import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.PrepareRequest;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.control.SavepointRequest;
import dev.millrace.runtime.control.TakeOverRequest;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.LogEntry;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.JobMetrics;
import dev.millrace.runtime.metrics.WorkerPage;
import dev.millrace.runtime.network.HttpPort;
import dev.millrace.runtime.page.PageContent;
import dev.millrace.runtime.page.RecentErrors;
import dev.millrace.runtime.protocol.Failure;
import dev.millrace.runtime.storage.Storage;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.PrintStream;
import java.security.SecureRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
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
  private final LogWatch watch;
  private final Preparer preparer;
  private final StorageWork storageWork;
  private final Chores chores = new Chores();
  private final RecentErrors errors = new RecentErrors();
  private final Actions actions = new Actions();
  private final PromptView promptView;
  private final ControlServer control;
  private volatile Standing standing = new Standing(State.STARTING, null, Assignment.NONE);
  private volatile @Nullable Participant participant;
  private volatile @Nullable JobSetup planned;
  private boolean rehearsed;
  private volatile long stoppingAssignment = Assignment.NONE;

  /** The opener gives the other folders and buckets that a restore may name. */
  public Worker(WorkerIdentity identity, Storage storage, Function<String, Storage> opener)
      throws IOException {
    this.identity = identity;
    this.snapshots = new SnapshotStore(storage);
    this.log = new JobLog(storage, new SecureRandom());
    Origins origins = new Origins(storage, opener);
    this.preparer = new Preparer(identity, log, origins);
    this.watch = new LogWatch(log, preparer::isNudged);
    this.storageWork = new StorageWork(identity, log, origins);
    this.promptView = new PromptView(storage.describe(""));
    this.control = new ControlServer(identity, actions);
  }

  public int controlPort() {
    return control.port();
  }

  /** Opens the port for probes and Prometheus, which asks for no credential. */
  public HttpPort serveMetrics(int port) throws IOException {
    return new HttpPort(identity.host(), port, null, control::routeOpenly);
  }

  /** What the live view shows now. */
  public PageContent page() throws InterruptedException {
    WorkerStatus status = actions.status(null);
    JobSetup setup = planned;
    return PageContent.of(
        status.state(),
        status.problem(),
        setup == null ? null : setup.graph(),
        actions.figures(),
        log,
        errors);
  }

  /**
   * Plans the program and then serves it. Returns only by being interrupted.
   *
   * @param sample an endless job for the {@link Rehearsal}
   */
  public void run(Supplier<JobSetup> planner, Supplier<JobGraph> sample, PrintStream standardOutput)
      throws IOException, InterruptedException {
    JobSetup setup = plan(planner);
    planned = setup;
    JobMetrics metrics = new JobMetrics();
    ExecutorService preparing =
        Executors.newSingleThreadExecutor(new DefaultThreadFactory("prepare", true));
    try (Participant joined = new Participant(setup, identity, standardOutput, metrics)) {
      participant = joined;
      preparing.execute(
          () ->
              preparer.run(setup, () -> warmUp(sample), claim -> joined.meet(claim, this::nudge)));
      new Duty(setup, identity, log, watch, joined, this::show).run();
    } finally {
      preparing.shutdownNow();
    }
  }

  /** Serves the calls that need no program. Returns only by being interrupted. */
  public void standBy() throws InterruptedException {
    standing = new Standing(State.STANDBY, null, Assignment.NONE);
    new CountDownLatch(1).await();
  }

  @Override
  public void close() {
    control.close();
    promptView.close();
    chores.close();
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
        show(new Standing(State.REFUSED, problem, Assignment.NONE));
        Thread.sleep(REPLAN_MILLIS);
      }
    }
  }

  private void warmUp(Supplier<JobGraph> sample) throws IOException, InterruptedException {
    Participant joined = participant;
    if (!rehearsed && joined != null && !joined.hasTakenPart()) {
      rehearsed = true;
      Rehearsal.run(sample.get(), identity.credential());
    }
  }

  private void nudge() {
    watch.nudge();
    preparer.nudge();
  }

  private void show(Standing next) {
    if (next.state() != State.RUNNING) {
      stoppingAssignment = Assignment.NONE;
    }
    if (next.problem() != null && !next.problem().equals(standing.problem())) {
      errors.add(next.problem());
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
        job = promptView.get(this::view);
        JobSetup setup = planned;
        if (problem == null && setup != null && now.state() == State.RUNNING) {
          problem = job.overdue(setup.settings().checkpointInterval(), System.currentTimeMillis());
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
          preparer.progress(),
          chores.progress());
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
      boolean assigned = log.assign(identity.resource(), request);
      watch.nudge();
      return assigned;
    }

    @Override
    public boolean prepare(PrepareRequest request) {
      preparer.ask(request);
      return true;
    }

    @Override
    public boolean savepoint(SavepointRequest request) {
      chores.ask(
          Chore.Kind.SAVEPOINT,
          request.name(),
          () -> {
            Participant joined = participant;
            boolean running = standing.state() == State.RUNNING;
            return storageWork.savepoint(
                request, joined != null && running ? joined.loans() : null);
          });
      return true;
    }

    @Override
    public boolean restore(RestoreRequest request) throws IOException {
      JobSetup setup = planned;
      if (setup == null || !storageWork.mayRestore(storageWork.tailOrStandIn())) {
        return false;
      }
      chores.ask(
          Chore.Kind.RESTORE,
          request.key(),
          () -> {
            storageWork.restore(setup, request);
            return null;
          });
      return true;
    }

    @Override
    public boolean takeOver(TakeOverRequest request) throws IOException {
      snapshots.requireLog(log.tail());
      return log.takeOver(identity.resource(), request.nonce());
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
