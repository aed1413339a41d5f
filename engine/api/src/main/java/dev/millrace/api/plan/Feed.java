package dev.millrace.api.plan;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * One output of a step on its way to another.
 *
 * @param side null for the main output
 */
public record Feed(Step step, @Nullable OutputTag<?> side, Partitioning partitioning) {
  public TypeInformation<?> type() {
    return side == null ? step.type() : side.getTypeInfo();
  }

  public Feed with(Partitioning other) {
    return new Feed(step, side, other);
  }
}
