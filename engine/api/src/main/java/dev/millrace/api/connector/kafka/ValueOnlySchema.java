package dev.millrace.api.connector.kafka;

import dev.millrace.api.serialization.DeserializationSchema;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.Collector;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads the values of records, and nothing else. */
record ValueOnlySchema<T>(DeserializationSchema<T> values)
    implements KafkaRecordDeserializationSchema<T> {
  @Override
  public void open(DeserializationSchema.InitializationContext context) throws Exception {
    values.open(context);
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out)
      throws IOException {
    values.deserialize(record.value(), out);
  }

  @Override
  public TypeInformation<T> getProducedType() {
    return values.getProducedType();
  }
}
