package dev.millrace.api.datastream;

import dev.millrace.api.plan.Step;

/** The end of a stream, through which the sink is configured. */
public class DataStreamSink<T> {
  private final Step step;

  DataStreamSink(Step step) {
    this.step = step;
  }

  public DataStreamSink<T> name(String name) {
    step.setName(name);
    return this;
  }

  /** Lets an upgraded program find the sink again, to commit what it has staged. */
  public DataStreamSink<T> uid(String uid) {
    step.setUid(uid);
    return this;
  }

  public DataStreamSink<T> setParallelism(int subtasks) {
    step.setParallelism(subtasks);
    return this;
  }

  public DataStreamSink<T> setMaxParallelism(int subtasks) {
    step.setMaxParallelism(subtasks);
    return this;
  }

  /** Accepted for Flink's sake. Every worker runs a share of every operator. */
  public DataStreamSink<T> slotSharingGroup(String group) {
    return this;
  }

  /** Accepted for Flink's sake. Plans and metrics show the name. */
  public DataStreamSink<T> setDescription(String description) {
    return this;
  }

  public DataStreamSink<T> disableChaining() {
    step.setChaining(Step.Chaining.NEITHER);
    return this;
  }
}
