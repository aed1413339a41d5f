package dev.millrace.runtime.stream.window;

import dev.millrace.api.functions.co.ProcessJoinFunction;
import dev.millrace.api.plan.IntervalJoining;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.host.FunctionState;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import dev.millrace.runtime.stream.serializer.Schema;
import dev.millrace.runtime.util.Json;
import java.util.List;
import java.util.function.Supplier;

/** Interval joins. Their state is kept only while the bounds and both types stay as they are. */
public final class IntervalJoinTranslation implements Translation<IntervalJoining> {
  @Override
  public Class<IntervalJoining> operation() {
    return IntervalJoining.class;
  }

  @Override
  @SuppressWarnings("unchecked")
  public Node translate(IntervalJoining join, StepContext step) {
    Supplier<ProcessJoinFunction<Object, Object, Object>> copies =
        step.copies((ProcessJoinFunction<Object, Object, Object>) join.function());
    List<Schema> types =
        List.of(
            IntervalJoinOperator.serializer(step.plan(), 0).schema(),
            IntervalJoinOperator.serializer(step.plan(), 1).schema());
    String shape =
        "an interval join from "
            + join.lower()
            + " to "
            + join.upper()
            + " ms of "
            + Bytes.of(Json.write(types));
    return step.transform(
        FunctionState.spec(step.id(), step.plan(), shape),
        () -> new IntervalJoinOperator(step.plan(), join, copies.get()));
  }
}
