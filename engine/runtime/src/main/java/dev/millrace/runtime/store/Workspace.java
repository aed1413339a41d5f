package dev.millrace.runtime.store;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** What the tables of one operator have in common. */
final class Workspace {

  final LongSupplier clock;
  final SparePages spare = new SparePages();
  final AtomicInteger openSnapshots = new AtomicInteger();

  /** Whether the tables have grown enough for the budget to be asked again. */
  boolean grown;

  /** Whether a table is about to run out of page numbers. */
  boolean crowded;

  private final long growthStep;
  private long growth;
  private long keptForSnapshots;

  Workspace(LongSupplier clock, long growthStep) {
    this.clock = clock;
    this.growthStep = growthStep;
  }

  void grow(long bytes) {
    growth += bytes;
    if (growth >= growthStep) {
      growth = 0;
      grown = true;
    }
  }

  /** For memory that the tables have let go of, and that an open snapshot may still read. */
  void leaveToSnapshots(long bytes) {
    if (openSnapshots.get() > 0) {
      keptForSnapshots += bytes;
    }
  }

  /** For a page that is no longer part of its table. */
  void retire(byte[] page) {
    if (openSnapshots.get() == 0) {
      spare.retire(page);
    }
  }

  long keptForSnapshots() {
    if (openSnapshots.get() == 0) {
      keptForSnapshots = 0;
    }
    return keptForSnapshots;
  }
}
