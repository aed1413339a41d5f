package dev.millrace.sql.over;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.RowEmitter;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.aggregate.function.GroupTable;
import dev.millrace.sql.sort.SortColumn;
import dev.millrace.sql.sort.SortKeys;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * An unbounded window over an order that is not time, so that a row can change the results of those
 * after it. Rows that extend their partition go on from its running results. After any other change
 * the partition is computed again, once for the batch, and what differs is emitted.
 *
 * <p>An entry's subkey is the sort key and a number that keeps peers in order of arrival. Its value
 * is the sized row, then the results that were emitted for it, if any.
 */
final class SortedOverOperator implements Operator {
  private final List<DataType> types;
  private final OverCalls calls;
  private final long ttlMillis;
  private final RowKeys keys;
  private final SortKeys sortKeys;
  private final RowCodec rowCodec;
  private final RowCodec resultCodec;
  private final RowBatchBuilder chunk;
  private final GroupTable touched = new GroupTable();
  private final BitSet disturbed = new BitSet();
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter bytes = new ByteWriter();
  private final ByteWriter sized = new ByteWriter();
  private final ByteWriter lastSortKey = new ByteWriter();
  private final ByteReader reader = new ByteReader();
  private long[] peerGroups = new long[16];
  private OperatorContext context;
  private SortedTable table;
  private Partitions partitions;
  private IdleKeys idle;
  private RowEmitter out;

  SortedOverOperator(
      List<DataType> types, int[] partition, SortColumn order, OverCalls calls, long ttlMillis) {
    this.types = types;
    this.calls = calls;
    this.ttlMillis = ttlMillis;
    keys = new RowKeys(types, partition);
    sortKeys = new SortKeys(types, List.of(order));
    rowCodec = new RowCodec(types);
    resultCodec = new RowCodec(calls.resultTypes());
    chunk = new RowBatchBuilder(types);
  }

  @Override
  public void open(OperatorContext operatorContext) {
    context = operatorContext;
    table = context.state().sortedMaps("rows", StateStore.FOREVER);
    partitions = new Partitions(context.state(), calls);
    idle = new IdleKeys(context.state(), ttlMillis);
    List<DataType> outputTypes =
        Stream.concat(types.stream(), calls.resultTypes().stream()).toList();
    out = new RowEmitter(outputTypes, context.output());
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    Keys rowKeys = keys.keys(rows);
    idle.touchAll(rowKeys, context.now());
    for (int row = 0; row < rows.size(); row++) {
      Key key = rowKeys.get(row);
      int group = touched.findOrAdd(key, 0);
      sortKeys.write(rows, row, subkey.reset());
      rowCodec.write(rows, row, bytes.reset());
      if (Change.adds(rows.change(row)) ? insert(key) : delete(key)) {
        disturbed.set(group);
      }
    }
    for (int group = 0; group < touched.size(); group++) {
      update(touched.key(group), disturbed.get(group));
    }
    touched.clear();
    disturbed.clear();
    out.flush();
  }

  @Override
  public long nextWakeUp() {
    return idle.nextTime();
  }

  @Override
  public void onProcessingTime(long now) {
    idle.expire(
        now,
        key -> {
          table.removeAll(key);
          partitions.remove(key);
        });
  }

  /** Returns whether this may change results that were emitted. */
  private boolean insert(Key key) {
    int sortKeyLength = subkey.size();
    subkey.writeOrderedLong(Long.MAX_VALUE);
    table.scanFrom(key, subkey);
    boolean last = !table.next();
    table.scanBackwardFrom(key, subkey);
    subkey.setSize(sortKeyLength);
    long number = 0;
    if (table.next() && hasSortKey(subkey)) {
      ByteReader found = table.subkey();
      found.skip(sortKeyLength);
      number = found.readOrderedLong() + 1;
    }
    subkey.writeOrderedLong(number);
    table.seek(key, subkey);
    sized.reset().writeSized(bytes.array(), 0, bytes.size());
    table.put(sized);
    return !last || (number > 0 && !calls.frame().rows());
  }

  /** Returns whether the row was there; it may have expired. */
  private boolean delete(Key key) {
    for (table.scanFrom(key, subkey); table.next() && hasSortKey(subkey); ) {
      ByteReader in = table.value();
      int length = in.readVarInt();
      if (equal(in.array(), in.skip(length), length, bytes)) {
        if (in.remaining() > 0) {
          emitStored(Change.DELETE);
        }
        table.remove();
        return true;
      }
    }
    return false;
  }

  private void update(Key key, boolean fromStart) {
    subkey.reset();
    if (fromStart) {
      partitions.remove(key);
    } else {
      for (table.scanBackward(key); table.next() && results().remaining() == 0; ) {
        copySubkey(subkey, 0);
      }
      if (subkey.size() == 0) {
        return;
      }
    }
    boolean more = true;
    while (more) {
      readChunk(key);
      more = chunk.size() > 0 && writeChunk(key);
    }
  }

  /** Reads about a batch of rows from {@link #subkey} on, without parting peers. */
  private void readChunk(Key key) {
    long peerGroup = 0;
    boolean full = false;
    lastSortKey.reset();
    for (table.scanFrom(key, subkey); table.next(); ) {
      if (!hasSortKey(lastSortKey)) {
        if (full) {
          return;
        }
        peerGroup++;
        copySubkey(lastSortKey, Long.BYTES);
      }
      if (chunk.size() == peerGroups.length) {
        peerGroups = Arrays.copyOf(peerGroups, 2 * peerGroups.length);
      }
      peerGroups[chunk.size()] = peerGroup;
      ByteReader in = table.value();
      in.readVarInt();
      rowCodec.read(in, chunk, 0);
      chunk.endRow(Change.INSERT);
      full |= chunk.isFull();
    }
  }

  /** Stores and emits the chunk's changed results. Returns whether {@link #subkey} has more. */
  private boolean writeChunk(Key key) {
    RowBatch rows = chunk.build();
    RowBatch results =
        partitions.evaluate(rows, keys.keys(rows), peerGroups, !calls.frame().rows());
    table.scanFrom(key, subkey);
    for (int row = 0; row < rows.size() && table.next(); row++) {
      resultCodec.write(results, row, bytes.reset());
      ByteReader former = results();
      int formerLength = former.remaining();
      if (!equal(former.array(), former.position(), formerLength, bytes)) {
        if (formerLength > 0) {
          emitStored(Change.UPDATE_BEFORE);
        }
        int start = table.valueLength() - formerLength;
        table.edit(start + bytes.size());
        System.arraycopy(
            bytes.array(), 0, table.valueArray(), table.valueOffset() + start, bytes.size());
        emitStored(formerLength > 0 ? Change.UPDATE_AFTER : Change.INSERT);
      }
    }
    if (!table.next()) {
      return false;
    }
    copySubkey(subkey, 0);
    return true;
  }

  private void emitStored(byte change) {
    ByteReader in = table.value();
    in.readVarInt();
    rowCodec.read(in, out.rows(), 0);
    resultCodec.read(in, out.rows(), types.size());
    out.endRow(change);
  }

  private ByteReader results() {
    reader.point(table.valueArray(), table.valueOffset(), table.valueLength());
    reader.skip(reader.readVarInt());
    return reader;
  }

  private boolean hasSortKey(ByteWriter sortKey) {
    ByteReader found = table.subkey();
    return equal(found.array(), found.position(), found.remaining() - Long.BYTES, sortKey);
  }

  private void copySubkey(ByteWriter target, int without) {
    ByteReader found = table.subkey();
    target.reset().write(found.array(), found.position(), found.remaining() - without);
  }

  private static boolean equal(byte[] array, int offset, int length, ByteWriter written) {
    return Arrays.equals(array, offset, offset + length, written.array(), 0, written.size());
  }
}
