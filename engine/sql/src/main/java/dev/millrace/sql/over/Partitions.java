package dev.millrace.sql.over;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.sql.aggregate.function.Aggregator;
import dev.millrace.sql.aggregate.function.ValueSpace;
import dev.millrace.sql.expression.Projection;
import dev.millrace.sql.stored.RowRewriter;
import java.util.Arrays;
import java.util.List;

/**
 * The running results of a window's calls for each partition. A row is added once and, in a bounded
 * frame, taken back once, so its cost does not depend on the frame's size.
 */
final class Partitions {
  // A stored partition is these counters, then the aggregates' state.
  private static final int ROWS = 0;
  private static final int PEER_GROUPS = 1;
  private static final int LAST_ORDER = 2;
  private static final int COUNTERS = 3;

  private final OverCalls calls;
  private final Projection arguments;
  private final ValueTable table;
  private final Aggregator aggregator;
  private final FrameRows frames;
  private final List<LagValues> lags;
  private final RowBatchBuilder results;
  private final ByteWriter bytes = new ByteWriter();

  /** For each of the aggregator's groups. */
  private long[] counters = new long[16 * COUNTERS];

  // For each row of a batch.
  private int[] groups = {};
  private long[] numbers = {};
  private int[] evictedThrough = {};
  private int[] resultRows = {};

  Partitions(StateStore store, OverCalls calls) {
    this.calls = calls;
    arguments = calls.arguments().get();
    table = store.values("partitions", StateStore.FOREVER);
    aggregator = new Aggregator(calls.aggregates(), ValueSpace.perKey(store, StateStore.FOREVER));
    frames = new FrameRows(store, calls.frame(), calls.argumentTypes());
    lags =
        calls.lags().stream()
            .map(lag -> new LagValues(store, lag, calls.argumentTypes().get(lag.value())))
            .toList();
    results = new RowBatchBuilder(calls.resultTypes());
  }

  /**
   * Gives the results for the next rows of their partitions.
   *
   * @param order each row's time, or any number that is equal for peers
   * @param hasPeers whether neighbours with equal order share a result; they come in one batch
   */
  RowBatch evaluate(RowBatch rows, Keys keys, long[] order, boolean hasPeers) {
    RowBatch values = arguments.apply(rows);
    enter(values, keys, order);
    RowBatch evicted = frames.evicted();
    int retracted = 0;
    for (int from = 0, to; from < rows.size(); from = to) {
      int group = groups[from];
      to = from + 1;
      while (hasPeers && to < rows.size() && groups[to] == group && order[to] == order[from]) {
        to++;
      }
      for (; retracted < evictedThrough[to - 1]; retracted++) {
        aggregator.retract(group, evicted, retracted);
      }
      aggregator.accumulate(values, groups, from, to);
      Arrays.fill(resultRows, from, to, results.size());
      addResult(group, values, from, to);
    }
    store();
    RowBatch shared = results.build();
    return shared.size() == rows.size() ? shared : shared.select(resultRows, rows.size());
  }

  /** Whether a row at this time would come after all that its partition has had. */
  boolean isAhead(Key key, long time) {
    if (!table.seek(key)) {
      return true;
    }
    readCounters(0, table.value());
    return time > counters[LAST_ORDER];
  }

  void remove(Key key) {
    if (table.seek(key)) {
      table.remove();
      aggregator.discard(aggregator.group(key, 0));
      aggregator.clear();
      frames.remove(key);
      lags.forEach(lag -> lag.remove(key));
    }
  }

  /** Converts the stored aggregates of an unbounded frame after an edit. */
  void upgrade(List<String> formerAggregates) {
    Aggregator.Upgrade upgrade = aggregator.upgradeFrom(formerAggregates);
    for (table.scan(); table.next(); table.put(bytes)) {
      ByteReader in = table.value();
      readCounters(0, in);
      writeCounters(0);
      upgrade.convert(in, bytes);
    }
  }

  /** Aggregates each bounded frame anew after an edit, so that all its rows can be taken back. */
  void rebuild(RowRewriter rewriter) {
    for (table.scan(); table.next(); table.put(bytes)) {
      int group = aggregator.group(table.key(), 0);
      aggregator.discard(group);
      RowBatch framed = frames.convert(table.key(), rewriter);
      for (int row = 0; row < framed.size(); row++) {
        aggregator.add(group, framed, row);
      }
      readCounters(group, table.value());
      writeCounters(group);
      aggregator.write(group, bytes);
      aggregator.clear();
    }
  }

  /** Numbers the rows and slides the frames, so that evicted rows can be read as one batch. */
  private void enter(RowBatch values, Keys keys, long[] order) {
    if (groups.length < values.size()) {
      groups = new int[values.size()];
      numbers = new long[values.size()];
      evictedThrough = new int[values.size()];
      resultRows = new int[values.size()];
    }
    for (int row = 0; row < values.size(); row++) {
      Key key = keys.get(row);
      int group = load(key);
      groups[row] = group;
      numbers[row] = ++counters[group * COUNTERS + ROWS];
      counters[group * COUNTERS + LAST_ORDER] = order[row];
      if (calls.frame().bounded()) {
        evictedThrough[row] = frames.slide(key, numbers[row], order[row], values, row);
      }
    }
  }

  private void addResult(int group, RowBatch values, int from, int to) {
    aggregator.result(group, results, 0);
    int column = calls.aggregates().calls().size();
    for (int i = 0; i < lags.size(); i++, column++) {
      Key key = aggregator.groups().key(group);
      for (int row = from; row < to; row++) {
        lags.get(i).add(key, numbers[row], values, row, row == to - 1, results.column(column));
      }
    }
    long peerGroups = ++counters[group * COUNTERS + PEER_GROUPS];
    for (int i = 0; i < calls.rankings().size(); i++, column++) {
      boolean dense = calls.rankings().get(i) == OverCalls.Ranking.DENSE_RANK;
      results.column(column).addLong(dense ? peerGroups : numbers[from]);
    }
    results.endRow(Change.INSERT);
  }

  private int load(Key key) {
    int known = aggregator.groups().size();
    int group = aggregator.group(key, 0);
    if (group == known) {
      if (counters.length == group * COUNTERS) {
        counters = Arrays.copyOf(counters, 2 * counters.length);
      }
      if (table.seek(key)) {
        ByteReader in = table.value();
        readCounters(group, in);
        aggregator.read(group, in);
      } else {
        Arrays.fill(counters, group * COUNTERS, (group + 1) * COUNTERS, 0);
      }
    }
    return group;
  }

  private void store() {
    for (int group = 0; group < aggregator.groups().size(); group++) {
      writeCounters(group);
      aggregator.write(group, bytes);
      table.seek(aggregator.groups().key(group));
      table.put(bytes);
    }
    aggregator.clear();
  }

  private void readCounters(int group, ByteReader in) {
    for (int i = 0; i < COUNTERS; i++) {
      counters[group * COUNTERS + i] = in.readVarLong();
    }
  }

  private void writeCounters(int group) {
    bytes.reset();
    for (int i = 0; i < COUNTERS; i++) {
      bytes.writeVarLong(counters[group * COUNTERS + i]);
    }
  }
}
