package dev.millrace.runtime.graph;

import dev.millrace.runtime.dataflow.KeyExtractor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a stream reaches an input of a node. {@link Stream} makes them. */
public record Edge(Stream from, Routing routing, @Nullable Supplier<? extends KeyExtractor> key) {
  public enum Routing {
    FORWARD,
    REBALANCE,
    BROADCAST,
    KEYED
  }
}
