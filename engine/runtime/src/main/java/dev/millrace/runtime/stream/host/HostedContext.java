package dev.millrace.runtime.stream.host;

import dev.millrace.api.functions.RuntimeContext;
import dev.millrace.api.functions.TaskInfo;
import dev.millrace.api.metrics.Counter;
import dev.millrace.api.metrics.Gauge;
import dev.millrace.api.metrics.MetricGroup;
import dev.millrace.api.state.AggregatingState;
import dev.millrace.api.state.AggregatingStateDescriptor;
import dev.millrace.api.state.ListState;
import dev.millrace.api.state.ListStateDescriptor;
import dev.millrace.api.state.MapState;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.ReducingState;
import dev.millrace.api.state.ReducingStateDescriptor;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.runtime.dataflow.UserCodeContext;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The runtime context of a rich function. */
public record HostedContext(StepPlan plan, UserCodeContext context, FunctionState state)
    implements RuntimeContext {
  private record Subtask(
      String getTaskName,
      int getIndexOfThisSubtask,
      int getNumberOfParallelSubtasks,
      int getMaxNumberOfParallelSubtasks)
      implements TaskInfo {}

  @Override
  public TaskInfo getTaskInfo() {
    return taskInfo(plan.name(), context);
  }

  public static TaskInfo taskInfo(String name, UserCodeContext context) {
    return new Subtask(name, context.subtask(), context.parallelism(), context.maxParallelism());
  }

  @Override
  public MetricGroup getMetricGroup() {
    return metrics(context);
  }

  public static MetricGroup metrics(UserCodeContext context) {
    return new Group(context, "");
  }

  @Override
  public Map<String, String> getGlobalJobParameters() {
    return plan.parameters();
  }

  @Override
  public ClassLoader getUserCodeClassLoader() {
    return plan.userClasses();
  }

  @Override
  public <T> ValueState<T> getState(ValueStateDescriptor<T> descriptor) {
    return state.getKeyedStateStore().get(descriptor);
  }

  @Override
  public <T> ListState<T> getListState(ListStateDescriptor<T> descriptor) {
    return state.getKeyedStateStore().get(descriptor);
  }

  @Override
  public <K, V> MapState<K, V> getMapState(MapStateDescriptor<K, V> descriptor) {
    return state.getKeyedStateStore().get(descriptor);
  }

  @Override
  public <T> ReducingState<T> getReducingState(ReducingStateDescriptor<T> descriptor) {
    return state.getKeyedStateStore().get(descriptor);
  }

  @Override
  public <I, A, O> AggregatingState<I, O> getAggregatingState(
      AggregatingStateDescriptor<I, A, O> descriptor) {
    return state.getKeyedStateStore().get(descriptor);
  }

  private record Group(UserCodeContext context, String prefix) implements MetricGroup {
    @Override
    public Counter counter(String name) {
      LongAdder count = new LongAdder();
      context.gauge(prefix + name, count::sum);
      return new Counter() {
        @Override
        public void inc(long amount) {
          count.add(amount);
        }

        @Override
        public long getCount() {
          return count.sum();
        }
      };
    }

    @Override
    public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
      context.gauge(
          prefix + name,
          () -> gauge.getValue() instanceof Number number ? number.doubleValue() : Double.NaN);
      return gauge;
    }

    @Override
    public MetricGroup addGroup(String name) {
      return new Group(context, prefix + name + ".");
    }

    @Override
    public MetricGroup addGroup(String key, String value) {
      return addGroup(key).addGroup(value);
    }
  }
}
