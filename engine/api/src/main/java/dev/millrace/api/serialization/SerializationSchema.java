package dev.millrace.api.serialization;

import dev.millrace.api.metrics.MetricGroup;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Turns a record into the bytes of a message. Each subtask has a copy of its own. */
@FunctionalInterface
public interface SerializationSchema<T> extends Serializable {
  /** What a schema is told before its first record. */
  interface InitializationContext {
    MetricGroup getMetricGroup();
  }

  default void open(InitializationContext context) throws Exception {}

  byte @Nullable [] serialize(T element);
}
