package dev.millrace.connectors.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.connector.kafka.KafkaRecordSerializationSchema;
import dev.millrace.connectors.kafka.sink.MessageEncoder;
import dev.millrace.connectors.kafka.sink.MessageWriter;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.io.Guard;
import dev.millrace.runtime.stream.io.UserContext;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Runs a user's serialization schema. */
final class ObjectEncoder
    implements MessageEncoder, KafkaRecordSerializationSchema.KafkaSinkContext {
  private final KafkaRecordSerializationSchema<@Nullable Object> schema;
  private final SinkContext context;
  private final MessageWriter out;
  private final Guard guard;

  ObjectEncoder(
      KafkaRecordSerializationSchema<@Nullable Object> schema,
      StepPlan plan,
      SinkContext context,
      MessageWriter out) {
    this.schema = schema;
    this.context = context;
    this.out = out;
    this.guard = new Guard(plan.name());
    UserContext user = UserContext.enter(plan, context);
    guard.run(() -> schema.open(user::metricGroup, this));
  }

  @Override
  public IntConsumer records(Batch batch) {
    ObjectBatch objects = (ObjectBatch) batch;
    return index -> {
      long time = objects.timestamp(index);
      ProducerRecord<byte[], byte[]> record =
          guard.call(
              () ->
                  schema.serialize(
                      objects.values()[index], this, time == ObjectBatch.NO_TIME ? null : time));
      if (record != null) {
        write(record);
      }
    };
  }

  @Override
  public int getParallelInstanceId() {
    return context.subtask();
  }

  @Override
  public int getNumberOfParallelInstances() {
    return context.parallelism();
  }

  @Override
  public int[] getPartitionsForTopic(String topic) {
    return out.partitionsOf(topic);
  }

  private void write(ProducerRecord<byte[], byte[]> record) {
    out.begin(record.topic());
    if (record.key() != null) {
      out.beginKey().write(record.key());
      out.endKey();
    }
    if (record.value() != null) {
      out.beginValue().write(record.value());
      out.endValue();
    }
    if (record.partition() != null) {
      out.partition(record.partition());
    }
    if (record.timestamp() != null) {
      out.timestamp(record.timestamp());
    }
    for (Header header : record.headers()) {
      out.header(header.key().getBytes(UTF_8), header.value());
    }
    out.end();
  }
}
