package dev.millrace.api.plan;

import dev.millrace.api.functions.co.ProcessJoinFunction;
import dev.millrace.api.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Pairs records whose right time less left time lies within the bounds, both included. */
public record IntervalJoining(
    long lower,
    long upper,
    @Nullable OutputTag<?> lateLeft,
    @Nullable OutputTag<?> lateRight,
    ProcessJoinFunction<?, ?, ?> function)
    implements Operation {
  @Override
  public String name() {
    return "Interval Join";
  }
}
