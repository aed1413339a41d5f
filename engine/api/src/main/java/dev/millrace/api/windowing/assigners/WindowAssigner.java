package dev.millrace.api.windowing.assigners;

import dev.millrace.api.environment.ExecutionConfig;
import dev.millrace.api.typeinfo.TypeSerializer;
import dev.millrace.api.windowing.triggers.Trigger;
import dev.millrace.api.windowing.windows.Window;
import java.io.Serializable;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Says which windows a record belongs to. */
public abstract class WindowAssigner<T, W extends Window> implements Serializable {
  public abstract Collection<W> assignWindows(
      T element, long timestamp, WindowAssignerContext context);

  public abstract Trigger<T, W> getDefaultTrigger();

  public abstract boolean isEventTime();

  /** Never called. It is here for assigners that override it for Flink. */
  public @Nullable TypeSerializer<W> getWindowSerializer(ExecutionConfig config) {
    return null;
  }

  /** Tells the processing time. */
  public abstract static class WindowAssignerContext {
    public abstract long getCurrentProcessingTime();
  }
}
