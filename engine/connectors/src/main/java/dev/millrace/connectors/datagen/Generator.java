package dev.millrace.connectors.datagen;

import dev.millrace.runtime.row.Vector;
import java.util.SplittableRandom;

/** Makes the values of one column. It has no state, so subtasks share it. */
@FunctionalInterface
interface Generator {
  /**
   * The values of the rows numbered {@code first}, {@code first + stride} and so on.
   *
   * @param now processing time, in epoch milliseconds
   */
  record Request(long first, long stride, int count, long now, SplittableRandom random) {
    Request withCount(int values) {
      return new Request(first, stride, values, now, random);
    }
  }

  Vector generate(Request request);

  /** A guess at the bytes of one value, to keep batches small. */
  default long weight() {
    return Long.BYTES;
  }
}
