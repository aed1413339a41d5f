package dev.millrace.api.plan;

import dev.millrace.api.connector.sink.TwoPhaseSink;

/** Writes to a user's sink, exactly once. */
public record WriteInTwoPhases(TwoPhaseSink<?, ?> sink) implements Operation {
  @Override
  public String name() {
    return "Two-Phase Sink";
  }
}
