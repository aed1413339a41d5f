package dev.millrace.api.plan;

/** Reduces each key's records as they come, by a user's function or a {@link FieldAggregation}. */
public record Reduce(Object reduction) implements Operation {
  @Override
  public String name() {
    return "Keyed Reduce";
  }
}
