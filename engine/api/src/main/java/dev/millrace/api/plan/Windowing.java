package dev.millrace.api.plan;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.OutputTag;
import dev.millrace.api.windowing.assigners.WindowAssigner;
import dev.millrace.api.windowing.evictors.Evictor;
import dev.millrace.api.windowing.triggers.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a keyed stream into windows and evaluates them.
 *
 * @param fold a reduce or aggregate function or a {@link FieldAggregation}; null to keep all
 *     records
 * @param function any kind of window function; null to emit the fold's result
 */
public record Windowing(
    WindowAssigner<?, ?> assigner,
    Trigger<?, ?> trigger,
    @Nullable Evictor<?, ?> evictor,
    long allowedLateness,
    @Nullable OutputTag<?> lateOutput,
    @Nullable Object fold,
    @Nullable TypeInformation<?> accumulatorType,
    @Nullable Object function)
    implements Operation {
  @Override
  public String name() {
    return "Window";
  }
}
