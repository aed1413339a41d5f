package dev.millrace.runtime.graph;

import dev.millrace.runtime.dataflow.Dealer;
import dev.millrace.runtime.dataflow.KeyExtractor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a stream reaches an input of a node. {@link Stream} makes them.
 *
 * @param chainable whether both ends may share a thread
 */
public record Edge(
    Stream from,
    Routing routing,
    @Nullable Supplier<? extends KeyExtractor> key,
    Dealer.@Nullable Factory dealer,
    boolean chainable) {
  public enum Routing {
    FORWARD,
    REBALANCE,
    BROADCAST,
    KEYED,
    DEALT
  }

  Edge(Stream from, Routing routing, @Nullable Supplier<? extends KeyExtractor> key) {
    this(from, routing, key, null, true);
  }

  public Edge unchained() {
    return new Edge(from, routing, key, dealer, false);
  }
}
