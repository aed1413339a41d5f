package dev.millrace.sql.window;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.aggregate.function.Aggregator;
import dev.millrace.sql.aggregate.function.ValueSpace;
import java.util.List;

/**
 * SESSION without an aggregate: keeps each row until its session has closed, then emits it with the
 * session's bounds. Rows are stored by time and, within one time, by arrival.
 */
final class SessionAssignment implements WindowOperator.Windows {
  private final RowTimes times;
  private final RowKeys rowKeys;
  private final RowCodec codec;
  private final Aggregator aggregator;
  private final Sessions sessions;
  private final SortedTable waiting;
  private final WindowRows output;
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter value = new ByteWriter();

  static Operator operator(List<DataType> types, int[] keys, WindowSpec spec) {
    return new WindowOperator(
        spec, (context, times) -> new SessionAssignment(types, keys, spec, context, times));
  }

  private SessionAssignment(
      List<DataType> types, int[] keys, WindowSpec spec, OperatorContext context, RowTimes times) {
    StateStore store = context.state();
    ValueSpace space = ValueSpace.none();
    this.times = times;
    rowKeys = new RowKeys(types, keys);
    codec = new RowCodec(types);
    aggregator = new Aggregator(new Aggregates(List.of(), types, false), space);
    sessions = new Sessions(spec.windowing().sizeMillis(), times, store, aggregator, space);
    waiting = store.sortedMaps("rows", StateStore.FOREVER);
    output = new WindowRows(types, spec, context.output());
  }

  @Override
  public int add(RowBatch batch, long closedThrough) {
    Keys keys = rowKeys.keys(batch);
    int late = sessions.add(batch, keys, closedThrough);
    for (int row = 0; row < batch.size(); row++) {
      if (sessions.accepted(row)) {
        Key key = keys.get(row);
        long time = times.of(batch, row);
        value.reset().writeByte(batch.change(row));
        codec.write(batch, row, value);
        waiting.seek(key, subkey(time, nextSequence(key, time)));
        waiting.put(value);
      }
    }
    return late;
  }

  private long nextSequence(Key key, long time) {
    waiting.scanBackwardFrom(key, subkey(time, Long.MAX_VALUE));
    if (!waiting.next()) {
      return 0;
    }
    ByteReader last = waiting.subkey();
    return last.readOrderedLong() == time ? last.readOrderedLong() + 1 : 0;
  }

  private ByteWriter subkey(long time, long sequence) {
    subkey.reset().writeOrderedLong(time);
    subkey.writeOrderedLong(sequence);
    return subkey;
  }

  @Override
  public void close(long after, long through) {
    sessions.close(through, this::emit);
    output.flush();
  }

  private void emit(int group, long start, long end) {
    waiting.scanFrom(aggregator.groups().key(group), subkey(start, 0));
    for (; waiting.next() && waiting.subkey().readOrderedLong() < end; waiting.remove()) {
      ByteReader in = waiting.value();
      byte change = in.readByte();
      codec.read(in, output.builder(), 0);
      output.endRow(change, start, end);
    }
  }

  @Override
  public long nextEnd(long after) {
    return sessions.nextEnd();
  }
}
