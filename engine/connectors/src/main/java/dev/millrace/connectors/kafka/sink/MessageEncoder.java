package dev.millrace.connectors.kafka.sink;

import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.dataflow.Batch;
import java.util.function.IntConsumer;

/** Turns one subtask's records into Kafka records. */
@FunctionalInterface
public interface MessageEncoder {
  /** Makes one encoder for each subtask, on its thread. */
  @FunctionalInterface
  interface Factory {
    MessageEncoder create(SinkContext context, MessageWriter out);
  }

  /** Called once for each batch. What it returns writes at most one Kafka record per call. */
  IntConsumer records(Batch batch);
}
