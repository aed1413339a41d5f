package dev.millrace.runtime.worker;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.coordinator.Coordinator;
import dev.millrace.runtime.coordinator.Crew;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.coordinator.Loans;
import dev.millrace.runtime.coordinator.RestorePoint;
import dev.millrace.runtime.coordinator.Successors;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.log.Claim;
import dev.millrace.runtime.log.Ownership;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.JobMetrics;
import dev.millrace.runtime.metrics.WorkerPage;
import dev.millrace.runtime.network.Connection;
import dev.millrace.runtime.network.Greeting;
import dev.millrace.runtime.network.Greeting.Purpose;
import dev.millrace.runtime.network.Lobby;
import dev.millrace.runtime.network.Meeting;
import dev.millrace.runtime.network.Transport;
import dev.millrace.runtime.protocol.Command;
import dev.millrace.runtime.protocol.Report;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes part in one claim after another over the network, as coordinator or as a plain worker. */
final class Participant implements AutoCloseable {
  private static final Object DISCONNECTED = new Object();

  private record Lead(Ownership ownership, Coordinator coordinator, List<Connection> followers) {}

  private record InLobby(Lobby lobby) implements Successors {
    @Override
    public void nudge() {
      lobby.nudge();
    }

    @Override
    public boolean haveFetched(long snapshot, int workers) {
      return lobby.haveFetched(snapshot, workers);
    }
  }

  private final JobSetup setup;
  private final int index;
  private final PrintStream standardOutput;
  private final JobMetrics metrics;
  private final String fingerprint;
  private final Transport transport;
  private final Callers callers = new Callers();
  private volatile @Nullable Lead lead;
  private volatile @Nullable Peers peers;
  private volatile boolean hasTakenPart;

  Participant(
      JobSetup setup, WorkerIdentity identity, PrintStream standardOutput, JobMetrics metrics)
      throws IOException {
    this.setup = setup;
    this.index = identity.index();
    this.standardOutput = standardOutput;
    this.metrics = metrics;
    this.fingerprint = fingerprint(setup);
    this.transport =
        new Transport(identity.host(), identity.dataPort(), identity.credential(), this::accept);
  }

  String address() {
    return transport.address();
  }

  boolean hasTakenPart() {
    return hasTakenPart;
  }

  /** Connects with the other workers that prepare to take over from this claim. */
  Meeting meet(Claim running, Runnable onNudge) {
    return Meeting.attend(transport, running.address(), index, fingerprint, onNudge);
  }

  /** Coordinates until the claim ends, and runs worker 0's tasks. */
  Coordinator.Outcome lead(
      Ownership ownership, RestorePoint restored, Coordinator.Listener listener)
      throws IOException, InterruptedException {
    Coordinator coordinator =
        new Coordinator(setup, ownership, new InLobby(transport.lobby()), listener);
    Crew crew = coordinator.crew();
    Lead current = new Lead(ownership, coordinator, new CopyOnWriteArrayList<>());
    try (TaskHost host = host(ownership.claim(), crew::report)) {
      try {
        crew.join(0, address(), host::obey);
        lead = current;
        return coordinator.run(restored, true);
      } finally {
        synchronized (this) {
          lead = null;
          current.followers.forEach(Connection::close);
        }
      }
    } finally {
      peers = null;
    }
  }

  /** False unless this worker coordinates the assignment that the request expects. */
  boolean handOver(AssignRequest request) {
    Lead current = lead;
    if (current == null
        || current.ownership.assignment().number() != request.expected()
        || request.onlyIfUnconfirmed()) {
      return false;
    }
    current.coordinator.handOver(request, true);
    return true;
  }

  /** Null unless this worker coordinates. */
  @Nullable Loans loans() {
    Lead current = lead;
    return current == null ? null : current.coordinator.loans();
  }

  /** Null unless this worker coordinates a running job. */
  @Nullable JobFigures figures() throws InterruptedException {
    Lead current = lead;
    return current == null ? null : current.coordinator.figures();
  }

  WorkerPage.Content page() {
    Lead current = lead;
    LocalState state = setup.localState();
    return new WorkerPage.Content(
        setup.graph(),
        metrics,
        new WorkerPage.StateUse(state.budget().used(), state.budget().limit(), state.diskBytes()),
        current == null ? null : current.coordinator.snapshotFigures());
  }

  /** Obeys a claim's coordinator until it hangs up. Returns false if it never gave a command. */
  boolean follow(Claim claim) throws IOException, InterruptedException {
    BlockingQueue<Object> commands = new LinkedBlockingQueue<>();
    Connection coordinator =
        transport.connect(
            claim.address(),
            greeting(Purpose.COORDINATION, claim.number()),
            messages(Command.class, commands::add, () -> commands.add(DISCONNECTED)));
    boolean obeyed = false;
    try (TaskHost host = host(claim.number(), report -> coordinator.send(Json.write(report)))) {
      while (commands.take() instanceof Command command) {
        host.obey(command);
        obeyed = true;
      }
    } finally {
      peers = null;
      coordinator.close();
    }
    return obeyed;
  }

  @Override
  public void close() {
    transport.close();
  }

  private TaskHost host(long claim, Consumer<Report> coordinator) {
    Peers others =
        new Peers(
            transport,
            greeting(Purpose.DATA, claim),
            worker -> coordinator.accept(Report.Failed.lost(worker)));
    peers = others;
    hasTakenPart = true;
    return new TaskHost(setup, index, standardOutput, metrics, coordinator, others);
  }

  private synchronized Connection.Handler accept(Greeting caller, Connection connection) {
    int worker = caller.worker();
    Peers others = peers;
    Lead current = lead;
    if (!caller.fingerprint().equals(fingerprint)) {
      throw new MillraceException("worker " + worker + " has planned another job than this one");
    }
    if (others != null && others.claim() == caller.claim() && caller.purpose() == Purpose.DATA) {
      return others.accept(worker, connection);
    }
    if (current == null
        || current.ownership.claim() != caller.claim()
        || caller.purpose() != Purpose.COORDINATION
        || isSpare(caller, current.coordinator.crew())) {
      // Callers that are a moment early or late are normal, and try again.
      connection.close();
      return messages(Report.class, report -> {}, () -> {});
    }
    Crew crew = current.coordinator.crew();
    current.followers.add(connection);
    crew.join(worker, caller.address(), command -> connection.send(Json.write(command)));
    return messages(Report.class, crew::report, () -> crew.report(Report.Failed.lost(worker)));
  }

  /**
   * A new process ends the claim of the one that it replaces, which may hang. But it does so only
   * once, or two live ones in one place would end every claim.
   */
  private boolean isSpare(Greeting caller, Crew crew) {
    return !callers.isNew(caller.worker(), caller.address()) && crew.has(caller.worker());
  }

  private Greeting greeting(Purpose purpose, long claim) {
    return new Greeting(purpose, claim, index, fingerprint, address());
  }

  private static <T> Connection.Handler messages(Class<T> type, Consumer<T> each, Runnable atEnd) {
    return new Connection.Handler() {
      @Override
      public void onFrame(byte[] frame) {
        try {
          each.accept(Json.read(frame, type));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public void onClose() {
        atEnd.run();
      }
    };
  }

  /** Each worker plans the program itself, and all must have come to the same graph. */
  private static String fingerprint(JobSetup setup) {
    StringBuilder shape = new StringBuilder();
    shape.append(setup.settings().maxParallelism()).append('/').append(setup.slotsPerWorker());
    for (Node node : setup.graph().nodes()) {
      shape.append('\n').append(node.name()).append(node.parallelism());
      node.inputs().forEach(edge -> shape.append(edge.routing()).append(edge.from().node()));
    }
    setup.graph().states().forEach(state -> shape.append(state.id()).append(state.schema()));
    return Integer.toHexString(Bytes.of(shape.toString()).hashCode());
  }
}
