package dev.millrace.runtime.stream.io;

import dev.millrace.api.eventtime.WatermarkAlignment;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the node of a source that emits object batches. */
public final class SourceNodes {
  private SourceNodes() {}

  /** The schema says what the stored positions mean; they are kept only while it stays the same. */
  public static Node of(
      StepContext step, Source source, WatermarkStrategy<?> watermarks, String schema) {
    WatermarkAlignment aligned = watermarks.alignment();
    return new Node.Read(
        step.name(),
        step.parallelism(),
        StateSpec.exact(step.id(), "the position of '" + step.name() + "'", schema),
        source,
        watermarks.equals(WatermarkStrategy.noWatermarks())
            ? null
            : StrategyTime.of(watermarks, step),
        watermarks.idleTimeout().isZero()
            ? source.defaultIdleMillis()
            : watermarks.idleTimeout().toMillis(),
        false,
        aligned == null
            ? null
            : new Node.Alignment(aligned.group(), aligned.maxDrift().toMillis()));
  }

  /** Copies what a source emits, since it may keep the object and change it. */
  public static UnaryOperator<@Nullable Object> copier(StepPlan plan) {
    Serializer<Object> serializer = plan.outputs().get(0);
    return serializer == null ? value -> value : serializer::copy;
  }
}
