package dev.millrace.api.plan;

import dev.millrace.api.RefusedException;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.OutputTag;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One operator of a program, as the fluent classes record it. */
public final class Step {
  /** As a step's parallelism: whatever the job runs at. */
  public static final int JOB_PARALLELISM = 0;

  /** With which neighbours a step may share a thread. */
  public enum Chaining {
    BOTH,
    ONLY_LATER,
    NEITHER
  }

  private final Operation operation;
  private final List<List<Feed>> inputs;
  private final List<OutputTag<?>> sideOutputs = new ArrayList<>();
  private TypeInformation<?> type;
  private String name;
  private @Nullable String uid;
  private int parallelism = JOB_PARALLELISM;
  private int maxParallelism = Integer.MAX_VALUE;
  private Chaining chaining = Chaining.BOTH;

  /** Each input is the union of its feeds. */
  public Step(Operation operation, List<List<Feed>> inputs, TypeInformation<?> type) {
    this.operation = operation;
    this.inputs = inputs;
    this.type = type;
    this.name = operation.name();
  }

  public Operation operation() {
    return operation;
  }

  public List<List<Feed>> inputs() {
    return inputs;
  }

  public TypeInformation<?> type() {
    return type;
  }

  public void setType(TypeInformation<?> type) {
    this.type = type;
  }

  /** The side outputs that later steps read. */
  public List<OutputTag<?>> sideOutputs() {
    return sideOutputs;
  }

  public String name() {
    return name;
  }

  public void setName(String name) {
    this.name = Objects.requireNonNull(name);
  }

  public @Nullable String uid() {
    return uid;
  }

  public void setUid(String uid) {
    this.uid = Objects.requireNonNull(uid);
  }

  public int parallelism() {
    return parallelism;
  }

  public void setParallelism(int subtasks) {
    if (subtasks < 1 || subtasks > maxParallelism) {
      String allowed =
          maxParallelism == Integer.MAX_VALUE ? "at least 1" : "from 1 to " + maxParallelism;
      throw new RefusedException(
          "The parallelism of '" + name + "' is " + subtasks + ". Make it " + allowed + ".");
    }
    parallelism = subtasks;
  }

  /** The most subtasks that it may have. The number of key groups is the job's. */
  public int maxParallelism() {
    return maxParallelism;
  }

  public void setMaxParallelism(int subtasks) {
    if (subtasks < Math.max(1, parallelism)) {
      throw new RefusedException(
          "The max parallelism of '" + name + "' is below its parallelism. Raise it.");
    }
    maxParallelism = subtasks;
  }

  public Chaining chaining() {
    return chaining;
  }

  public void setChaining(Chaining chaining) {
    this.chaining = chaining;
  }
}
