package dev.millrace.api.connector.sink;

import dev.millrace.api.functions.TaskInfo;
import dev.millrace.api.metrics.MetricGroup;

/** Where a sink's writer runs. */
public interface WriterInitContext {
  TaskInfo getTaskInfo();

  MetricGroup metricGroup();
}
