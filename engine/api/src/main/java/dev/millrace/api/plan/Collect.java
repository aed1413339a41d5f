package dev.millrace.api.plan;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands batches of records to the program that started the job, which may make it wait. */
public record Collect(Consumer<List<@Nullable Object>> receiver) implements Operation {
  @Override
  public String name() {
    return "Collect";
  }

  @Override
  public Object identity() {
    return name();
  }
}
