package dev.millrace.runtime.stream.process;

import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.stream.host.FunctionHost;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.serializer.Serializers;
import dev.millrace.runtime.stream.state.Locator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A rolling {@code sum}, {@code min}, {@code maxBy} or their like. A key's state is a pair: the
 * record that gives the other fields, then the aggregate. So a new aggregate replaces only the last
 * bytes, and the record is not written again.
 */
final class RollingField extends FunctionHost {
  private static final int PAIR_IS_PRESENT = 1;

  private final FieldReducer reducer;
  private final TypeInformation<Object> type;
  private final Serializer<Object> records;
  private final Serializer<Object> aggregates;
  private final ByteWriter written = new ByteWriter();
  private ValueTable table;

  @SuppressWarnings("unchecked")
  RollingField(StepPlan plan, FieldReducer reducer, TypeInformation<Object> type) {
    super(plan, List.of());
    this.reducer = reducer;
    this.type = type;
    this.records = Serializers.of(type);
    this.aggregates = Serializers.of((TypeInformation<Object>) reducer.fieldType());
  }

  @Override
  protected void prepare() {
    table = context.state().values("aggregates", StateStore.FOREVER);
    state.getKeyedStateStore().declare(descriptor(reducer, type), new Locator.InValues(table));
  }

  /** A tuple, whose stored form the state has, so that it follows edits of the record's class. */
  static ValueStateDescriptor<?> descriptor(FieldReducer reducer, TypeInformation<Object> type) {
    return new ValueStateDescriptor<>("$aggregates", Types.TUPLE(type, reducer.fieldType()));
  }

  @Override
  protected void onRecord(int input, @Nullable Object value, long timestamp) {
    Object record = Objects.requireNonNull(value, "The record to aggregate is null");
    if (!table.seek(state.scope().key())) {
      begin(record);
      return;
    }
    ByteReader pair = table.value();
    pair.readByte();
    Object first = Objects.requireNonNull(records.read(pair));
    int kept = table.valueLength() - pair.remaining();
    Object aggregate = FieldReducer.present(aggregates.read(pair));
    Object added = FieldReducer.present(reducer.read(record));
    if (reducer.changes(aggregate, added)) {
      if (reducer.takesWholeRecords()) {
        begin(record);
        return;
      }
      aggregate = reducer.combine(aggregate, added);
      aggregates.write(aggregate, written.reset());
      table.edit(kept + written.size());
      Words.copyFresh(
          written.array(), 0, table.valueArray(), table.valueOffset() + kept, written.size());
    }
    results.handOver(reducer.with(first, aggregate));
  }

  private void begin(Object record) {
    written.reset().writeByte(PAIR_IS_PRESENT);
    records.write(record, written);
    aggregates.write(reducer.read(record), written);
    table.put(written);
    results.collect(record);
  }
}
