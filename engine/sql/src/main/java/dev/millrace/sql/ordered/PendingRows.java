package dev.millrace.sql.ordered;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.sql.sort.SortKeys;
import dev.millrace.sql.stored.RowRewriter;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * Rows that wait for their time. Those that tie share one entry, and a key needs a timer only for
 * its earliest.
 */
final class PendingRows {
  private final SortedTable table;
  private final TimerQueue timers;
  private final RowCodec codec;
  private final SortKeys ties;
  private final RowBatchBuilder released;
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter bytes = new ByteWriter();
  private long[] times = new long[16];

  PendingRows(StateStore store, TimeOrder order) {
    table = store.sortedMaps("pending rows", StateStore.FOREVER);
    timers = store.timers("pending times");
    codec = new RowCodec(order.types());
    ties = new SortKeys(order.types(), order.ties());
    released = new RowBatchBuilder(order.types());
  }

  void add(Key key, long time, RowBatch batch, int row) {
    table.scan(key);
    if (!table.next() || time < table.subkey().readOrderedLong()) {
      timers.add(time, key);
    }
    subkey.reset().writeOrderedLong(time);
    ties.write(batch, row, subkey);
    codec.write(batch, row, bytes.reset());
    int before = table.seek(key, subkey) ? table.valueLength() : 0;
    table.edit(before + bytes.size());
    System.arraycopy(
        bytes.array(), 0, table.valueArray(), table.valueOffset() + before, bytes.size());
  }

  long nextTime() {
    return timers.nextTime();
  }

  /** Hands over the rows up to and including a time, with their times. Ties stay in one batch. */
  void release(long upTo, BiConsumer<RowBatch, long[]> taker) {
    while (timers.poll(upTo)) {
      for (table.scan(timers.key()); table.next(); table.remove()) {
        long time = table.subkey().readOrderedLong();
        if (time > upTo) {
          timers.add(time, timers.key());
          break;
        }
        if (read(time)) {
          taker.accept(released.build(), times);
        }
      }
    }
    if (released.size() > 0) {
      taker.accept(released.build(), times);
    }
  }

  void convert(RowRewriter rewriter) {
    for (table.scanAll(); table.next(); table.put(bytes)) {
      bytes.reset();
      for (ByteReader in = table.value(); in.remaining() > 0; ) {
        rewriter.rewrite(in, 0, bytes);
      }
    }
  }

  /** Returns whether the batch is full. */
  private boolean read(long time) {
    boolean full = false;
    for (ByteReader in = table.value(); in.remaining() > 0; ) {
      if (released.size() == times.length) {
        times = Arrays.copyOf(times, 2 * times.length);
      }
      times[released.size()] = time;
      codec.read(in, released, 0);
      released.endRow(Change.INSERT);
      full |= released.isFull();
    }
    return full;
  }
}
