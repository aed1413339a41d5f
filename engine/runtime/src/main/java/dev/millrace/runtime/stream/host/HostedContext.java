package dev.millrace.runtime.stream.host;

import dev.millrace.api.accumulators.Accumulator;
import dev.millrace.api.functions.RuntimeContext;
import dev.millrace.api.functions.TaskInfo;
import dev.millrace.api.metrics.Counter;
import dev.millrace.api.metrics.Gauge;
import dev.millrace.api.metrics.MetricGroup;
import dev.millrace.api.metrics.SimpleCounter;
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
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
  public <V, R extends Serializable> void addAccumulator(
      String name, Accumulator<V, R> accumulator) {
    plan.accumulators().add(plan, context.subtask(), name, accumulator);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <V, R extends Serializable> @Nullable Accumulator<V, R> getAccumulator(String name) {
    return (Accumulator<V, R>) plan.accumulators().get(plan, context.subtask(), name);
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
      return counter(name, new SimpleCounter());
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
