package dev.millrace.runtime.dataflow;

/** Chooses a receiving subtask for each record. One sending subtask uses an instance. */
@FunctionalInterface
public interface Dealer {
  /** Makes the dealer of one sender. */
  @FunctionalInterface
  interface Factory {
    Dealer create(int sender, int senders, int receivers);
  }

  /** Fills in the receiver of each record. */
  void deal(Batch batch, int[] receivers);
}
