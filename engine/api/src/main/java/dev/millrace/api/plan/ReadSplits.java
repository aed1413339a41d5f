package dev.millrace.api.plan;

import dev.millrace.api.connector.source.SplitSource;
import dev.millrace.api.eventtime.WatermarkStrategy;

/** Reads a user's source. */
public record ReadSplits(SplitSource<?, ?> source, WatermarkStrategy<?> watermarks)
    implements Operation {
  @Override
  public String name() {
    return "Source";
  }

  @Override
  public Object identity() {
    return source;
  }
}
