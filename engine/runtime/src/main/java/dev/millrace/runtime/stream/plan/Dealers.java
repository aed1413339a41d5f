package dev.millrace.runtime.stream.plan;

import dev.millrace.api.MillraceException;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.functions.Partitioner;
import dev.millrace.api.plan.Partitioning;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Dealer;
import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.Stream;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.batch.UserCode;
import java.util.function.Supplier;

/** The edges for partitionings that do not go by key group. */
final class Dealers {
  private Dealers() {}

  static Edge edge(Stream stream, Partitioning partitioning, String reader) {
    if (partitioning instanceof Partitioning.Custom<?, ?> custom) {
      return stream.dealtBy(custom(custom, reader));
    }
    return switch ((Partitioning.Plain) partitioning) {
      case FORWARD -> stream.forward();
      case BROADCAST -> stream.broadcast();
      case GLOBAL -> stream.dealtBy((sender, senders, receivers) -> inTurn(0, 1, 0));
      case REBALANCE ->
          stream.dealtBy((sender, senders, receivers) -> inTurn(0, receivers, sender));
      case RESCALE ->
          stream.dealtBy(
              (sender, senders, receivers) -> {
                int first = sender * receivers / senders;
                return inTurn(first, Math.max(1, (sender + 1) * receivers / senders - first), 0);
              });
    };
  }

  private static Dealer inTurn(int first, int count, int start) {
    return new Dealer() {
      private int turn = start % count;

      @Override
      public void deal(Batch batch, int[] receivers) {
        for (int i = 0; i < batch.size(); i++) {
          receivers[i] = first + turn;
          turn = turn + 1 == count ? 0 : turn + 1;
        }
      }
    };
  }

  @SuppressWarnings("unchecked")
  private static <T, K> Dealer.Factory custom(Partitioning.Custom<T, K> custom, String reader) {
    Supplier<Partitioner<K>> partitioners = UserCode.copies(reader, custom.partitioner());
    Supplier<KeySelector<T, K>> selectors = UserCode.copies(reader, custom.selector());
    return (sender, senders, subtasks) -> {
      Partitioner<K> partitioner = partitioners.get();
      KeySelector<T, K> selector = selectors.get();
      return (batch, receivers) -> {
        try {
          for (int i = 0; i < batch.size(); i++) {
            K key = selector.getKey((T) ((ObjectBatch) batch).values()[i]);
            receivers[i] = partitioner.partition(key, subtasks);
            if (receivers[i] < 0 || receivers[i] >= subtasks) {
              throw new MillraceException(
                  "The partitioner before '%s' chose subtask %d. It must choose from 0 to %d."
                      .formatted(reader, receivers[i], subtasks - 1));
            }
          }
        } catch (Exception e) {
          throw UserCode.failure(reader, e);
        }
      };
    };
  }
}
