package dev.millrace.runtime.testing;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers the output of all subtasks of a run, and applies its retractions. */
final class Collected {
  final List<String> changes = new ArrayList<>();
  long droppedLate;

  /** After an edit, rows may be retracted in another shape than they were added in. */
  boolean checksRetractions = true;

  private final Map<String, Integer> counts = new TreeMap<>();

  void add(Batch batch) {
    RowBatch rows = (RowBatch) batch;
    for (int row = 0; row < rows.size(); row++) {
      String text = rows.row(row).toString();
      changes.add(Change.symbol(rows.change(row)) + text);
      if (Change.adds(rows.change(row))) {
        counts.merge(text, 1, Integer::sum);
      } else if (counts.getOrDefault(text, 0) > 0) {
        counts.merge(text, -1, Integer::sum);
      } else if (checksRetractions) {
        throw new AssertionError("A retraction precedes its row: " + text + " in " + changes);
      }
    }
  }

  List<String> rows() {
    List<String> rows = new ArrayList<>();
    counts.forEach((text, count) -> rows.addAll(Collections.nCopies(count, text)));
    return rows;
  }
}
