package dev.millrace.runtime.dataflow;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What code without a life cycle, such as an expression, keeps open until its thread's task ends.
 */
public final class TaskResources {
  private static final ThreadLocal<@Nullable TaskResources> CURRENT = new ThreadLocal<>();

  private final Map<Object, AutoCloseable> opened = new LinkedHashMap<>();

  private TaskResources() {}

  public static void begin() {
    CURRENT.set(new TaskResources());
  }

  /** Null on a thread that runs no task. */
  public static @Nullable TaskResources current() {
    return CURRENT.get();
  }

  public static void end() {
    TaskResources resources = CURRENT.get();
    CURRENT.remove();
    if (resources == null) {
      return;
    }
    for (AutoCloseable resource : resources.opened.values()) {
      try {
        resource.close();
      } catch (Exception e) {
        LoggerFactory.getLogger(TaskResources.class).warn("Could not close: {}", e.getMessage());
      }
    }
  }

  /** The task's resource for that key, which is opened on first use. */
  public <T extends AutoCloseable> T get(Object key, Class<T> type, Supplier<T> open) {
    return type.cast(opened.computeIfAbsent(key, absent -> open.get()));
  }
}
