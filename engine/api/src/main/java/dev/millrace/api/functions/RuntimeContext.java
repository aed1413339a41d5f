package dev.millrace.api.functions;

import dev.millrace.api.accumulators.Accumulator;
import dev.millrace.api.accumulators.DoubleCounter;
import dev.millrace.api.accumulators.IntCounter;
import dev.millrace.api.accumulators.LongCounter;
import dev.millrace.api.metrics.MetricGroup;
import dev.millrace.api.state.KeyedStateStore;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a rich function can ask of the engine. */
public interface RuntimeContext extends KeyedStateStore {
  TaskInfo getTaskInfo();

  MetricGroup getMetricGroup();

  Map<String, String> getGlobalJobParameters();

  ClassLoader getUserCodeClassLoader();

  /** The subtasks' accumulators of one name are merged into the job's result. */
  <V, R extends Serializable> void addAccumulator(String name, Accumulator<V, R> accumulator);

  <V, R extends Serializable> @Nullable Accumulator<V, R> getAccumulator(String name);

  default IntCounter getIntCounter(String name) {
    Object known = getAccumulator(name);
    if (known != null) {
      return (IntCounter) known;
    }
    IntCounter counter = new IntCounter();
    addAccumulator(name, counter);
    return counter;
  }

  default LongCounter getLongCounter(String name) {
    Object known = getAccumulator(name);
    if (known != null) {
      return (LongCounter) known;
    }
    LongCounter counter = new LongCounter();
    addAccumulator(name, counter);
    return counter;
  }

  default DoubleCounter getDoubleCounter(String name) {
    Object known = getAccumulator(name);
    if (known != null) {
      return (DoubleCounter) known;
    }
    DoubleCounter counter = new DoubleCounter();
    addAccumulator(name, counter);
    return counter;
  }
}
