package dev.millrace.runtime.worker;

import dev.millrace.runtime.control.Chore;
import dev.millrace.runtime.protocol.Failure;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the slow work that the control API is asked for, one piece at a time, and tells of it. */
final class Chores implements AutoCloseable {
  /** Returns the path to report, if there is one. */
  interface Work {
    @Nullable String run() throws IOException, InterruptedException;
  }

  private record Id(Chore.Kind kind, String name) {}

  private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
  private static final int REMEMBERED = 32;

  private final Map<Id, Chore> chores = new LinkedHashMap<>();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("chores", true));

  /**
   * Starts the work unless it is under way. Work must do nothing if it has been done, since a
   * restarted worker would not know.
   */
  synchronized void ask(Chore.Kind kind, String name, Work work) {
    Id id = new Id(kind, name);
    Chore before = chores.get(id);
    boolean settled =
        before != null && before.stage() == Chore.Stage.DONE && kind == Chore.Kind.SAVEPOINT;
    if (settled || (before != null && before.stage() == Chore.Stage.WORKING)) {
      return;
    }
    chores.keySet().stream()
        .filter(old -> Objects.requireNonNull(chores.get(old)).stage() != Chore.Stage.WORKING)
        .limit(Math.max(0, chores.size() + 1 - REMEMBERED))
        .toList()
        .forEach(chores::remove);
    show(id, Chore.Stage.WORKING, null, before == null ? null : before.problem());
    thread.execute(() -> run(id, work));
  }

  synchronized List<Chore> progress() {
    return List.copyOf(chores.values());
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void run(Id id, Work work) {
    try {
      show(id, Chore.Stage.DONE, work.run(), null);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (IOException | RuntimeException | Error e) {
      String place = id.kind == Chore.Kind.SAVEPOINT ? "Savepoint " + id.name : "Restoring";
      String problem = Failure.of(place, e).message();
      LOG.warn(problem);
      show(id, Chore.Stage.FAILED, null, problem);
    }
  }

  private synchronized void show(
      Id id, Chore.Stage stage, @Nullable String path, @Nullable String problem) {
    long time = stage == Chore.Stage.WORKING ? 0 : System.currentTimeMillis();
    chores.put(id, new Chore(id.kind, id.name, stage, path, time, problem));
  }
}
