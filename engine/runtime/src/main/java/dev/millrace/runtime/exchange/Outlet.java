package dev.millrace.runtime.exchange;

import dev.millrace.runtime.dataflow.Batch;

/** The sending end of a channel. Everything arrives in the order in which it was sent. */
public interface Outlet {
  /** Blocks until the receiver has room. */
  void send(Batch batch);

  void send(Signal signal);

  /** Whether batches travel as bytes, without what else they carry. */
  default boolean isRemote() {
    return false;
  }
}
