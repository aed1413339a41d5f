package dev.millrace.sql.bridge;

import dev.millrace.api.table.Table;
import dev.millrace.api.types.Row;
import dev.millrace.api.types.RowKind;
import dev.millrace.api.util.CloseableIterator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Runs a table to its end. */
final class Collected {
  private Collected() {}

  /** The rows that its changes leave standing, as sorted text. */
  static List<String> standing(Table table) throws Exception {
    List<String> rows = new ArrayList<>();
    try (CloseableIterator<Row> changes = table.execute().collect()) {
      while (changes.hasNext()) {
        Row change = changes.next();
        String text = change.toString().substring(2);
        if (change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER) {
          rows.add(text);
        } else if (!rows.remove(text)) {
          throw new AssertionError(change + " retracts nothing");
        }
      }
    }
    Collections.sort(rows);
    return rows;
  }
}
