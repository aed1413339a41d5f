package dev.millrace.api.serialization;

import dev.millrace.api.metrics.MetricGroup;
import dev.millrace.api.typeinfo.ResultTypeQueryable;
import dev.millrace.api.util.Collector;
import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of a message into records. Each subtask has a copy of its own. */
public interface DeserializationSchema<T> extends Serializable, ResultTypeQueryable<T> {
  /** What a schema is told before its first message. */
  interface InitializationContext {
    MetricGroup getMetricGroup();
  }

  default void open(InitializationContext context) throws Exception {}

  /** Returns null to skip the message. */
  @Nullable T deserialize(byte[] message) throws IOException;

  /** Override this to make several records of one message. */
  default void deserialize(byte[] message, Collector<T> out) throws IOException {
    T record = deserialize(message);
    if (record != null) {
      out.collect(record);
    }
  }

  /** Never asked, as in Flink's Kafka source. Give the source stopping offsets instead. */
  default boolean isEndOfStream(T nextElement) {
    return false;
  }
}
