package dev.millrace.api.functions;

import dev.millrace.api.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** What every process function can ask while it handles a record or a timer. */
public interface RecordContext {
  /** The record's or the timer's event time; null if it has none. */
  @Nullable Long timestamp();

  TimerService timerService();

  /** Emits to a side output. */
  <X> void output(OutputTag<X> tag, X value);
}
