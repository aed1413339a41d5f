package dev.millrace.api.plan;

import dev.millrace.api.connector.sink.Sink;

/** Writes to a user's sink, at least once. */
public record Write(Sink<?> sink) implements Operation {
  @Override
  public String name() {
    return "Sink";
  }
}
