package dev.millrace.runtime.exchange;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Dealer;
import dev.millrace.runtime.dataflow.KeyExtractor;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.Keys;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deals one subtask's batches to the subtasks at the other end of an edge. */
public final class Router implements Output {
  private final List<Outlet> outlets;
  private final boolean broadcast;
  private final @Nullable KeyExtractor keys;
  private final @Nullable Dealer dealer;
  private final int[][] records;
  private final int[] counts;
  private int[] receivers = new int[0];
  private int turn;

  public Router(Edge edge, List<Outlet> outlets, int sender, int senders, int maxParallelism) {
    this.outlets = outlets;
    this.broadcast = edge.routing() == Edge.Routing.BROADCAST;
    this.keys = outlets.size() > 1 && edge.key() != null ? edge.key().get() : null;
    if (keys != null) {
      this.dealer = byKeyGroup(keys, outlets.size(), maxParallelism);
    } else if (outlets.size() > 1 && edge.dealer() != null) {
      this.dealer = edge.dealer().create(sender, senders, outlets.size());
    } else {
      this.dealer = null;
    }
    this.records = new int[outlets.size()][0];
    this.counts = new int[outlets.size()];
    this.turn = sender;
  }

  @Override
  public void emit(Batch batch) {
    if (dealer != null) {
      partition(batch, dealer);
    } else if (broadcast) {
      outlets.forEach(outlet -> outlet.send(batch));
    } else {
      turn = (turn + 1) % outlets.size();
      outlets.get(turn).send(batch);
    }
  }

  public void signal(Signal signal) {
    for (Outlet outlet : outlets) {
      outlet.send(signal);
    }
  }

  private static Dealer byKeyGroup(KeyExtractor extractor, int subtasks, int maxParallelism) {
    int[] owners = new int[maxParallelism];
    Arrays.setAll(owners, group -> KeyGroupRange.owner(group, subtasks, maxParallelism));
    return (batch, receivers) -> {
      Keys keys = extractor.keys(batch);
      for (int record = 0; record < keys.size(); record++) {
        receivers[record] = owners[KeyGroupRange.keyGroup(keys.hash(record), maxParallelism)];
      }
    };
  }

  private void partition(Batch batch, Dealer by) {
    int size = batch.size();
    if (receivers.length < size) {
      receivers = new int[2 * size];
    }
    by.deal(batch, receivers);
    Arrays.fill(counts, 0);
    for (int record = 0; record < size; record++) {
      int owner = receivers[record];
      if (counts[owner] == records[owner].length) {
        records[owner] = Arrays.copyOf(records[owner], 2 * counts[owner] + 16);
      }
      records[owner][counts[owner]++] = record;
    }
    for (int owner = 0; owner < counts.length; owner++) {
      int count = counts[owner];
      if (count > 0) {
        outlets.get(owner).send(count == size ? batch : select(batch, owner));
      }
    }
  }

  private Batch select(Batch batch, int owner) {
    return keys == null || outlets.get(owner).isRemote()
        ? batch.select(records[owner], counts[owner])
        : keys.select(batch, records[owner], counts[owner]);
  }
}
