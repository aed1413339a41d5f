package dev.millrace.api.plan;

import dev.millrace.api.eventtime.WatermarkStrategy;

/** Gives records their event time, and replaces the stream's watermarks. */
public record AssignTime(WatermarkStrategy<?> watermarks) implements Operation {
  @Override
  public String name() {
    return "Timestamps/Watermarks";
  }

  @Override
  public Object identity() {
    return name();
  }
}
