package dev.millrace.api.functions;

import dev.millrace.api.metrics.MetricGroup;
import dev.millrace.api.state.KeyedStateStore;
import java.util.Map;

/** What a rich function can ask of the engine. */
public interface RuntimeContext extends KeyedStateStore {
  TaskInfo getTaskInfo();

  MetricGroup getMetricGroup();

  Map<String, String> getGlobalJobParameters();

  ClassLoader getUserCodeClassLoader();
}
