package dev.millrace.runtime.dataflow;

import dev.millrace.runtime.state.Keys;

/** Serializes the key of each record. One thread uses an instance. */
public interface KeyExtractor {
  /** The result is valid until the next call. */
  Keys keys(Batch batch);

  /** Part of the batch whose keys were last asked for. It may carry them to its receiver. */
  default Batch select(Batch batch, int[] positions, int count) {
    return batch.select(positions, count);
  }
}
