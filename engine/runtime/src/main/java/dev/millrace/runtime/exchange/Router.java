package dev.millrace.runtime.exchange;

import dev.millrace.runtime.dataflow.Batch;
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
  private final @Nullable KeyExtractor key;
  private final int[] owners;
  private final int[][] records;
  private final int[] counts;
  private int turn;

  public Router(Edge edge, List<Outlet> outlets, int sender, int maxParallelism) {
    this.outlets = outlets;
    this.broadcast = edge.routing() == Edge.Routing.BROADCAST;
    this.key = edge.key() == null || outlets.size() == 1 ? null : edge.key().get();
    this.owners = new int[key == null ? 0 : maxParallelism];
    Arrays.setAll(owners, group -> KeyGroupRange.owner(group, outlets.size(), maxParallelism));
    this.records = new int[outlets.size()][0];
    this.counts = new int[outlets.size()];
    this.turn = sender;
  }

  @Override
  public void emit(Batch batch) {
    if (key != null) {
      partition(batch, key.keys(batch));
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

  private void partition(Batch batch, Keys keys) {
    int size = batch.size();
    Arrays.fill(counts, 0);
    for (int record = 0; record < size; record++) {
      int owner = owners[KeyGroupRange.keyGroup(keys.hash(record), owners.length)];
      if (counts[owner] == records[owner].length) {
        records[owner] = Arrays.copyOf(records[owner], 2 * counts[owner] + 16);
      }
      records[owner][counts[owner]++] = record;
    }
    for (int owner = 0; owner < counts.length; owner++) {
      int count = counts[owner];
      if (count > 0) {
        outlets.get(owner).send(count == size ? batch : batch.select(records[owner], count));
      }
    }
  }
}
