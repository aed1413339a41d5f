package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Some records of a table, as they lay at one moment.
 *
 * @param marks for each page, a bit for each word at which a chosen record begins; null for all
 */
record ChosenRecords(Records records, long @Nullable [][] marks) {
  void forEach(IntConsumer action) {
    for (int page = 1; page < records.fills.length; page++) {
      if (marks == null) {
        for (int at = records.firstIn(page); at != NONE; at = records.nextInPage(at)) {
          action.accept(at);
        }
      } else if (marks[page] != null) {
        forEachMarked(page, marks[page], action);
      }
    }
  }

  private static void forEachMarked(int page, long[] bits, IntConsumer action) {
    for (int word = 0; word < bits.length; word++) {
      for (long rest = bits[word]; rest != 0; rest &= rest - 1) {
        int position = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
        action.accept(Records.address(page, position * Integer.BYTES));
      }
    }
  }
}
