package dev.millrace.runtime.coordinator;

import dev.millrace.runtime.control.SnapshotInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lends snapshots to other threads, which copy them while checkpoints go on. */
public final class Loans {
  private final Runnable wakeUp;
  private final List<CompletableFuture<SnapshotInfo>> waiting = new ArrayList<>();
  private final List<CompletableFuture<SnapshotInfo>> served = new ArrayList<>();
  private final List<SnapshotInfo> lent = new ArrayList<>();
  private boolean closed;

  Loans(Runnable wakeUp) {
    this.wakeUp = wakeUp;
  }

  /**
   * Has a checkpoint taken now, and waits until its output is published. Its files stay until it is
   * given back or the claim ends. Null if the claim ends first.
   */
  public @Nullable SnapshotInfo borrow() throws InterruptedException {
    CompletableFuture<SnapshotInfo> loan = new CompletableFuture<>();
    synchronized (this) {
      if (closed) {
        return null;
      }
      waiting.add(loan);
    }
    wakeUp.run();
    try {
      return loan.get();
    } catch (CancellationException | ExecutionException ended) {
      return null;
    }
  }

  public synchronized void giveBack(SnapshotInfo snapshot) {
    lent.remove(snapshot);
  }

  synchronized boolean isWanted() {
    return !waiting.isEmpty();
  }

  /** Those who ask after a barrier has left get the next snapshot, which covers their moment. */
  synchronized void begin() {
    served.addAll(waiting);
    waiting.clear();
  }

  synchronized void complete(SnapshotInfo snapshot) {
    for (CompletableFuture<SnapshotInfo> loan : served) {
      lent.add(snapshot);
      loan.complete(snapshot);
    }
    served.clear();
  }

  synchronized List<SnapshotInfo> besides(List<SnapshotInfo> retained) {
    return Stream.concat(retained.stream(), lent.stream()).toList();
  }

  synchronized void close() {
    closed = true;
    begin();
    served.forEach(loan -> loan.cancel(false));
  }
}
