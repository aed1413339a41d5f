package dev.millrace.api.plan;

import java.util.List;

/** Emits values that the program holds. */
public record ReadValues(List<?> values) implements Operation {
  @Override
  public String name() {
    return "Collection Source";
  }
}
