package dev.millrace.runtime.graph;

import dev.millrace.runtime.dataflow.BatchCodec;
import dev.millrace.runtime.dataflow.Dealer;
import dev.millrace.runtime.dataflow.KeyExtractor;
import java.util.function.Supplier;

/** One output of a node, which any number of later nodes can read. */
public record Stream(int node, int output, BatchCodec codec) {
  /** Each subtask reads its own counterpart; batches are dealt in turn if parallelism differs. */
  public Edge forward() {
    return new Edge(this, Edge.Routing.FORWARD, null);
  }

  public Edge rebalance() {
    return new Edge(this, Edge.Routing.REBALANCE, null);
  }

  /** Each record goes where a dealer says. */
  public Edge dealtBy(Dealer.Factory dealer) {
    return new Edge(this, Edge.Routing.DEALT, null, dealer, true);
  }

  public Edge broadcast() {
    return new Edge(this, Edge.Routing.BROADCAST, null);
  }

  /** Each record goes to the owner of its key's group. With an empty key, all go to one. */
  public Edge keyedBy(Supplier<? extends KeyExtractor> key) {
    return new Edge(this, Edge.Routing.KEYED, key);
  }
}
