package dev.millrace.runtime.store;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** An operator's tables at one moment. Until it is closed, they copy each page that they change. */
public final class FrozenState implements AutoCloseable {
  private final List<FrozenTable> tables;
  private final AtomicInteger openSnapshots;
  private final AtomicBoolean closed = new AtomicBoolean();

  FrozenState(List<FrozenTable> tables, AtomicInteger openSnapshots) {
    this.tables = tables;
    this.openSnapshots = openSnapshots;
    openSnapshots.incrementAndGet();
  }

  /** The tables that have entries. */
  public List<FrozenTable> tables() {
    if (closed.get()) {
      throw new IllegalStateException("The snapshot was closed");
    }
    return List.copyOf(tables);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      tables.clear();
      openSnapshots.decrementAndGet();
    }
  }
}
