package dev.millrace.runtime.stream.io;

import dev.millrace.api.connector.source.GeneratorFunction;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.plan.ReadValues;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import java.util.List;

/** Values that the program holds. */
public final class ValuesTranslation implements Translation<ReadValues> {
  @Override
  public Class<ReadValues> operation() {
    return ReadValues.class;
  }

  @Override
  public Node translate(ReadValues read, StepContext step) {
    List<?> values = read.values();
    GeneratorFunction<Long, ?> lookUp = index -> values.get(index.intValue());
    RangeSource source =
        new RangeSource(
            new Range(0, values.size() - 1L),
            () -> lookUp,
            Double.POSITIVE_INFINITY,
            0,
            step.plan());
    return SourceNodes.of(
        step, source, WatermarkStrategy.noWatermarks(), values.size() + " values");
  }
}
