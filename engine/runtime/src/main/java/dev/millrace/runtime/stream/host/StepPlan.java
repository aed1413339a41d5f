package dev.millrace.runtime.stream.host;

import dev.millrace.api.plan.Accumulators;
import dev.millrace.api.util.OutputTag;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.batch.ObjectKeys;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the operators of one step share, worked out once when the program is planned.
 *
 * @param inputs one for each edge into the node; a union gives several edges to one logical input
 * @param outputs the main output, then the side outputs that are read; null if nobody reads it
 * @param keySerializer null unless the step is keyed
 */
public record StepPlan(
    String name,
    List<Input> inputs,
    List<@Nullable Serializer<Object>> outputs,
    List<OutputTag<?>> sideOutputs,
    @Nullable Serializer<Object> keySerializer,
    Map<String, String> parameters,
    ClassLoader userClasses,
    Accumulators accumulators) {

  /**
   * One edge into the node.
   *
   * @param logical 0 for a function's first input, 1 for its second
   * @param shared whether other operators get the very same objects
   * @param keys null unless the edge is keyed
   */
  public record Input(
      int logical,
      Serializer<Object> serializer,
      boolean shared,
      @Nullable Supplier<ObjectKeys> keys) {
    /** The records as this operator's own, which a function may keep or change. */
    public ObjectBatch own(Batch batch) {
      ObjectBatch records = (ObjectBatch) batch;
      return shared && !serializer.isImmutable() ? records.copy(serializer) : records;
    }
  }
}
