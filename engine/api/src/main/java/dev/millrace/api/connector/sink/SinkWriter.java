package dev.millrace.api.connector.sink;

import dev.millrace.api.eventtime.Watermark;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes one subtask's records, on its thread. */
public interface SinkWriter<T> extends AutoCloseable {
  /** Valid during one call of {@link SinkWriter#write}. */
  interface Context {
    long currentWatermark();

    /** The record's event time, if it has one. */
    @Nullable Long timestamp();
  }

  void write(T element, Context context) throws IOException, InterruptedException;

  /** Makes all records so far durable. Called at each checkpoint, and when the input ends. */
  void flush(boolean endOfInput) throws IOException, InterruptedException;

  default void writeWatermark(Watermark watermark) throws IOException, InterruptedException {}
}
