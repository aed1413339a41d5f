package dev.millrace.api.connector.source;

import dev.millrace.api.metrics.MetricGroup;

/** Where a source's code runs. */
public interface SourceReaderContext {
  int getIndexOfSubtask();

  int currentParallelism();

  MetricGroup metricGroup();
}
