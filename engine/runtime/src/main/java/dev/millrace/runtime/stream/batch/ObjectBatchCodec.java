package dev.millrace.runtime.stream.batch;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.BatchCodec;
import dev.millrace.runtime.stream.serializer.Serializer;
import org.jspecify.annotations.Nullable;

/** Sends object batches between processes. */
public record ObjectBatchCodec(Serializer<Object> serializer) implements BatchCodec {
  @Override
  public void write(Batch batch, ByteWriter out) {
    ObjectBatch records = (ObjectBatch) batch;
    out.writeVarLong(records.size());
    long previous = ObjectBatch.NO_TIME;
    for (int i = 0; i < records.size(); i++) {
      serializer.write(records.values()[i], out);
      out.writeVarLong(records.timestamp(i) - previous);
      previous = records.timestamp(i);
    }
  }

  @Override
  public ObjectBatch read(ByteReader in) {
    int size = in.readLength();
    @Nullable Object[] values = new Object[size];
    long[] timestamps = new long[size];
    long timestamp = ObjectBatch.NO_TIME;
    for (int i = 0; i < size; i++) {
      values[i] = serializer.read(in);
      timestamp += in.readVarLong();
      timestamps[i] = timestamp;
    }
    return new ObjectBatch(values, timestamps, size);
  }
}
