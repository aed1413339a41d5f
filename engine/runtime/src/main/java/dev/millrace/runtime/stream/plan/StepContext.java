package dev.millrace.runtime.stream.plan;

import dev.millrace.api.plan.Step;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.runtime.stream.batch.UserCode;
import dev.millrace.runtime.stream.host.StepPlan;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Translation} is given.
 *
 * @param id names the step's state, or its sink
 * @param options the job's; may hold secrets
 */
public record StepContext(
    Step step,
    String id,
    int parallelism,
    List<Edge> edges,
    StepPlan plan,
    Map<String, String> options) {
  public String name() {
    return plan.name();
  }

  /** Gives each subtask a copy of its own. */
  public <F> Supplier<F> copies(F function) {
    return UserCode.copies(name(), function);
  }

  public Node transform(@Nullable StateSpec state, Supplier<? extends Operator> operator) {
    return new Node.Transform(name(), parallelism, edges, state, operator);
  }
}
