package dev.millrace.api.datastream;

import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import java.util.List;

/** A stream that every subtask will see whole, with the broadcast states that it may fill. */
public final class BroadcastStream<T> {
  final DataStream<T> records;
  final List<MapStateDescriptor<?, ?>> states;

  BroadcastStream(DataStream<T> records, List<MapStateDescriptor<?, ?>> states) {
    this.records = records;
    this.states = states;
  }

  public TypeInformation<T> getType() {
    return records.getType();
  }
}
