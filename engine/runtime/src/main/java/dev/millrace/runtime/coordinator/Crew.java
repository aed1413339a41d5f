package dev.millrace.runtime.coordinator;

import dev.millrace.runtime.metrics.SubtaskFigures;
import dev.millrace.runtime.metrics.Survey;
import dev.millrace.runtime.protocol.Command;
import dev.millrace.runtime.protocol.Report;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The workers of one claim, as their coordinator sees them. Any thread may join or report. */
public final class Crew {
  private static final Object WAKE_UP = new Object();

  private record Member(String address, Consumer<Command> commands) {}

  private final AtomicReferenceArray<@Nullable Member> members;
  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();
  private final Survey survey = new Survey();

  public Crew(int size) {
    members = new AtomicReferenceArray<>(size);
  }

  /** A worker that joins twice has lost its tasks, which ends the claim. */
  public void join(int worker, String address, Consumer<Command> commands) {
    if (!members.compareAndSet(worker, null, new Member(address, commands))) {
      report(Report.Failed.lost(worker));
    }
    wakeUp();
  }

  public boolean has(int worker) {
    return members.get(worker) != null;
  }

  public void report(Report report) {
    if (report instanceof Report.Measured measured) {
      survey.answer(measured.round(), measured.figures());
    } else {
      events.add(report);
    }
  }

  /** From any thread, once all have joined. It does not wait for the coordinator's own thread. */
  List<SubtaskFigures> measure(long claim) throws InterruptedException {
    return survey.take(members.length(), round -> sendToAll(new Command.Measure(claim, round)));
  }

  void wakeUp() {
    events.add(WAKE_UP);
  }

  /** The next report; null after the wait, or when woken. */
  @Nullable Report poll(long waitMillis) throws InterruptedException {
    return events.poll(waitMillis, TimeUnit.MILLISECONDS) instanceof Report report ? report : null;
  }

  List<Integer> missing() {
    return IntStream.range(0, members.length())
        .filter(i -> members.get(i) == null)
        .boxed()
        .toList();
  }

  List<String> addresses() {
    return IntStream.range(0, members.length()).mapToObj(i -> member(i).address).toList();
  }

  void send(int worker, Command command) {
    member(worker).commands.accept(command);
  }

  void sendToAll(Command command) {
    for (int worker = 0; worker < members.length(); worker++) {
      send(worker, command);
    }
  }

  private Member member(int worker) {
    return Objects.requireNonNull(members.get(worker));
  }
}
