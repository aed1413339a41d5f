package dev.millrace.runtime.stream.process;

import dev.millrace.api.functions.RichFunction;
import dev.millrace.api.plan.Call;
import dev.millrace.api.state.CheckpointedFunction;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.host.FunctionState;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import java.util.function.Supplier;

/** Map, flatMap, filter and the process functions. */
public final class CallTranslation implements Translation<Call> {
  @Override
  public Class<Call> operation() {
    return Call.class;
  }

  @Override
  public Node translate(Call call, StepContext step) {
    Object function = call.function();
    boolean stateful =
        (step.plan().keySerializer() != null && function instanceof RichFunction)
            || function instanceof CheckpointedFunction
            || !call.broadcastStates().isEmpty();
    Supplier<Object> copies = step.copies(function);
    return step.transform(
        stateful ? FunctionState.spec(step.id(), step.plan(), "function") : null,
        () -> new CallOperator(step.plan(), call, copies.get()));
  }
}
