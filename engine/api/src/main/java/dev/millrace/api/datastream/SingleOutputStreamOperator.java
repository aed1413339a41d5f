package dev.millrace.api.datastream;

import dev.millrace.api.RefusedException;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.plan.Feed;
import dev.millrace.api.plan.Partitioning;
import dev.millrace.api.plan.Step;
import dev.millrace.api.typeinfo.TypeHint;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.OutputTag;
import java.util.List;

/** The main output of a step, through which the step is also configured. */
public class SingleOutputStreamOperator<T> extends DataStream<T> {
  final Step step;

  public SingleOutputStreamOperator(StreamExecutionEnvironment environment, Step step) {
    super(environment, List.of(new Feed(step, null, Partitioning.Plain.FORWARD)));
    this.step = step;
  }

  public String getName() {
    return step.name();
  }

  public SingleOutputStreamOperator<T> name(String name) {
    step.setName(name);
    return this;
  }

  /** Names the step's state, so that it is found again whatever else an upgrade changes. */
  public SingleOutputStreamOperator<T> uid(String uid) {
    step.setUid(uid);
    return this;
  }

  public SingleOutputStreamOperator<T> setParallelism(int subtasks) {
    step.setParallelism(subtasks);
    return this;
  }

  public SingleOutputStreamOperator<T> setMaxParallelism(int subtasks) {
    step.setMaxParallelism(subtasks);
    return this;
  }

  public SingleOutputStreamOperator<T> forceNonParallel() {
    return setParallelism(1).setMaxParallelism(1);
  }

  /** Accepted for Flink's sake. Every worker runs a share of every operator. */
  public SingleOutputStreamOperator<T> slotSharingGroup(String group) {
    return this;
  }

  /** Accepted for Flink's sake. Plans and metrics show the name. */
  public SingleOutputStreamOperator<T> setDescription(String description) {
    return this;
  }

  public SingleOutputStreamOperator<T> disableChaining() {
    step.setChaining(Step.Chaining.NEITHER);
    return this;
  }

  public SingleOutputStreamOperator<T> startNewChain() {
    step.setChaining(Step.Chaining.ONLY_LATER);
    return this;
  }

  public SingleOutputStreamOperator<T> returns(TypeInformation<T> type) {
    step.setType(type);
    return this;
  }

  public SingleOutputStreamOperator<T> returns(Class<T> type) {
    return returns(TypeInformation.of(type));
  }

  public SingleOutputStreamOperator<T> returns(TypeHint<T> hint) {
    return returns(hint.getTypeInfo());
  }

  public <X> SideOutputDataStream<X> getSideOutput(OutputTag<X> tag) {
    int known = step.sideOutputs().indexOf(tag);
    if (known < 0) {
      step.sideOutputs().add(tag);
    } else if (!step.sideOutputs().get(known).getTypeInfo().equals(tag.getTypeInfo())) {
      throw new RefusedException(
          "Two side outputs of different types have the id '" + tag.getId() + "'. Rename one.");
    }
    return new SideOutputDataStream<>(environment, new Feed(step, tag, Partitioning.Plain.FORWARD));
  }
}
