package dev.millrace.sql.window;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.sql.aggregate.function.Aggregator;
import dev.millrace.sql.aggregate.function.GroupTable;
import dev.millrace.sql.aggregate.function.ValueSpace;

/**
 * The open sessions of each key, with their aggregates. An entry maps a session's end to its start,
 * its scope and its aggregate state. The scope is a time inside the session, and so is unique among
 * the key's. A key always has a timer at or before its first end; growing a session moves none.
 */
final class Sessions {
  /** Takes a closed session, which is a group of the aggregator. */
  @FunctionalInterface
  interface Closed {
    void accept(int group, long start, long end);
  }

  private final long gap;
  private final RowTimes times;
  private final Aggregator aggregator;
  private final ValueSpace space;
  private final SortedTable table;
  private final TimerQueue timers;
  private final Fragments fragments = new Fragments();
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter value = new ByteWriter();
  private int[] rowGroups = {};
  private int[] fragmentGroups = {};
  private long[] starts = {};
  private long[] ends = {};

  Sessions(long gap, RowTimes times, StateStore store, Aggregator aggregator, ValueSpace space) {
    this.gap = gap;
    this.times = times;
    this.aggregator = aggregator;
    this.space = space;
    table = store.sortedMaps("sessions", StateStore.FOREVER);
    timers = store.timers("ends");
  }

  void convert(Aggregator.Upgrade upgrade) {
    for (table.scanAll(); table.next(); ) {
      ByteReader in = table.value();
      value.reset().writeVarLong(in.readVarLong());
      value.writeVarLong(in.readVarLong());
      upgrade.convert(in, value);
      table.put(value);
    }
  }

  /**
   * Adds rows. One is late if its own span has closed and it reaches no open session.
   *
   * @return how many were late
   */
  int add(RowBatch batch, Keys keys, long closedThrough) {
    if (rowGroups.length < batch.size()) {
      rowGroups = new int[batch.size()];
      fragmentGroups = new int[batch.size()];
      starts = new long[batch.size()];
      ends = new long[batch.size()];
    }
    int late = 0;
    int from = 0;
    for (int row = 0; row < batch.size(); row++) {
      long time = times.of(batch, row);
      rowGroups[row] = Aggregator.SKIP;
      if (time == RowTimes.NONE) {
        continue;
      }
      if (time + gap <= closedThrough && !reachesStored(keys.get(row), time)) {
        // The rows before it may open the session that it needs.
        apply(batch, from, row);
        from = row;
        if (!reachesStored(keys.get(row), time)) {
          late++;
          continue;
        }
      }
      rowGroups[row] = fragments.add(keys.get(row), time, time + gap);
    }
    apply(batch, from, batch.size());
    return late;
  }

  /** Whether a row of the last batch joined a session. */
  boolean accepted(int row) {
    return rowGroups[row] != Aggregator.SKIP;
  }

  private boolean reachesStored(Key key, long time) {
    scanFrom(key, time);
    return table.next() && table.value().readVarLong() <= time + gap;
  }

  private void scanFrom(Key key, long end) {
    subkey.reset().writeOrderedLong(end);
    table.scanFrom(key, subkey);
  }

  /** Joins the fragments with the stored sessions, adds their rows, and stores the outcome. */
  private void apply(RowBatch batch, int from, int to) {
    if (fragments.size() == 0) {
      return;
    }
    for (int id = 0; id < fragments.keys().size(); id++) {
      int group = Aggregator.SKIP;
      for (int piece = fragments.earliest(id); piece >= 0; piece = fragments.next(piece)) {
        boolean continues = group != Aggregator.SKIP && fragments.start(piece) <= ends[group];
        group = join(fragments.keys().key(id), piece, continues ? group : Aggregator.SKIP);
        fragmentGroups[piece] = group;
      }
    }
    fragments.clear();
    for (int row = from; row < to; row++) {
      rowGroups[row] = accepted(row) ? fragmentGroups[rowGroups[row]] : Aggregator.SKIP;
    }
    aggregator.accumulate(batch, rowGroups, from, to);
    storeGroups();
  }

  /** Takes the sessions that a fragment touches out of the store and into one group. */
  private int join(Key key, int fragment, int continued) {
    int group = continued;
    long start = fragments.start(fragment);
    long end = fragments.end(fragment);
    for (scanFrom(key, start); table.next(); table.remove()) {
      long storedEnd = table.subkey().readOrderedLong();
      ByteReader in = table.value();
      long storedStart = in.readVarLong();
      if (storedStart > end) {
        break;
      }
      long scope = in.readVarLong();
      if (group == Aggregator.SKIP) {
        group = open(key, scope);
        aggregator.read(group, in);
      } else {
        aggregator.merge(group, in, space, scope);
      }
      cover(group, storedStart, storedEnd);
    }
    if (group == Aggregator.SKIP) {
      group = open(key, start);
      timers.add(end, key);
    }
    cover(group, start, end);
    return group;
  }

  private int open(Key key, long scope) {
    int group = aggregator.group(key, scope);
    starts[group] = scope;
    ends[group] = scope;
    return group;
  }

  private void cover(int group, long start, long end) {
    starts[group] = Math.min(starts[group], start);
    ends[group] = Math.max(ends[group], end);
  }

  private void storeGroups() {
    GroupTable groups = aggregator.groups();
    for (int group = 0; group < groups.size(); group++) {
      value.reset().writeVarLong(starts[group]);
      value.writeVarLong(groups.scope(group));
      aggregator.write(group, value);
      subkey.reset().writeOrderedLong(ends[group]);
      table.seek(groups.key(group), subkey);
      table.put(value);
    }
    aggregator.clear();
  }

  /** No session ends before this time. */
  long nextEnd() {
    return timers.nextTime();
  }

  /** Hands over and frees the sessions that end at or before a time. */
  void close(long through, Closed taker) {
    while (timers.poll(through)) {
      Key key = timers.key();
      for (table.scan(key); table.next(); table.remove()) {
        long end = table.subkey().readOrderedLong();
        if (end > through) {
          timers.add(end, key);
          break;
        }
        ByteReader in = table.value();
        long start = in.readVarLong();
        int group = aggregator.group(key, in.readVarLong());
        aggregator.read(group, in);
        taker.accept(group, start, end);
        aggregator.discard(group);
        aggregator.clear();
      }
    }
  }
}
