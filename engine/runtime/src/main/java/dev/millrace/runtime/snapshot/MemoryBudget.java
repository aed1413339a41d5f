package dev.millrace.runtime.snapshot;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * The memory for the tables of all tasks in a process. Only its own task can spill a table, so each
 * state reports as it grows, and the budget says whose turn it is.
 */
public final class MemoryBudget {
  /** Beyond this, a state spills without waiting for a larger one whose task may be blocked. */
  private static final double OVERDRAFT = 0.15;

  private static final long MOST_OVERDRAFT = 64L << 20;

  /** Loading stops short of the limit, so that what was loaded is not spilled again at once. */
  private static final double LOADED = 0.75;

  private final long limit;
  private final LongSupplier setAside;
  private final List<Account> accounts = new ArrayList<>();
  private long used;
  private long reserved;

  /** The part of what is used that each state gives up, if need be, when it next reports. */
  private long allSpare;

  /**
   * @param setAside how much of the limit is taken by other things than tables
   */
  MemoryBudget(long limit, LongSupplier setAside) {
    this.setAside = setAside;
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public synchronized long used() {
    return used;
  }

  public synchronized Account open() {
    Account account = new Account();
    accounts.add(account);
    return account;
  }

  private long room() {
    return limit - setAside.getAsLong();
  }

  private boolean isOverdrawn() {
    long room = room();
    return used > room + Math.min(MOST_OVERDRAFT, (long) (OVERDRAFT * room));
  }

  /** The share of one operator in one subtask. */
  public final class Account {
    private long bytes;
    private long spillable;
    private long spare;
    private long reservation;

    /** Notes the state's size, and tells whether all states together are beyond the limit. */
    public boolean report(long newBytes, long newSpillable, long newSpare) {
      synchronized (MemoryBudget.this) {
        used += newBytes - bytes;
        bytes = newBytes;
        spillable = newSpillable;
        allSpare += newSpare - spare;
        spare = newSpare;
        return used > room();
      }
    }

    /** By how much all states together are beyond the limit. */
    public long excess() {
      synchronized (MemoryBudget.this) {
        return Math.max(0, used - room());
      }
    }

    /** Whether giving up all spare pages would not be enough, or cannot be waited for. */
    public boolean isShort() {
      synchronized (MemoryBudget.this) {
        return isOverdrawn() || used - allSpare > room();
      }
    }

    public boolean mustSpill() {
      synchronized (MemoryBudget.this) {
        long room = room();
        return isShort()
            && spillable >= room / (4L * accounts.size())
            && (isOverdrawn()
                || spillable
                    == accounts.stream()
                        .max(Comparator.comparingLong(it -> it.spillable))
                        .orElseThrow()
                        .spillable);
      }
    }

    /** Sets aside memory for state that is still to be loaded, if there is so much. */
    public boolean reserve(long wanted) {
      synchronized (MemoryBudget.this) {
        reserved -= reservation;
        reservation = used - allSpare + reserved + wanted <= LOADED * room() ? wanted : 0;
        reserved += reservation;
        return reservation == wanted;
      }
    }

    public void close() {
      synchronized (MemoryBudget.this) {
        report(0, 0, 0);
        reserve(0);
        accounts.remove(this);
      }
    }
  }
}
