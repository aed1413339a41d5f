package dev.millrace.api.datastream;

import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.plan.Step;

/** The stream that a source emits. */
public class DataStreamSource<T> extends SingleOutputStreamOperator<T> {
  public DataStreamSource(StreamExecutionEnvironment environment, Step step) {
    super(environment, step);
  }

  @Override
  public DataStreamSource<T> setParallelism(int subtasks) {
    step.setParallelism(subtasks);
    return this;
  }
}
