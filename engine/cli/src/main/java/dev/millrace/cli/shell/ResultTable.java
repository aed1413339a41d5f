package dev.millrace.cli.shell;

import dev.millrace.runtime.row.Change;
import dev.millrace.sql.script.RowScreen;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The standard output of a query, which applies its changes to the newest rows of its result. */
final class ResultTable extends PrintStream implements RowScreen {
  static final int MOST_ROWS = 10_000;
  private static final int LONGEST_CELL = 1000;

  /** The last rows of a result, and how many it has in all. */
  record View(List<String> columns, List<List<String>> rows, long size) {}

  private final TreeMap<Long, List<String>> rows = new TreeMap<>();
  private final Map<List<String>, Deque<Long>> places = new HashMap<>();

  /** Where the rows stood whose new versions are yet to come. */
  private final Deque<Long> vacated = new ArrayDeque<>();

  private List<String> columns = List.of();
  private long nextPlace;
  private long size;

  /** What a print sink writes goes to the given stream. */
  ResultTable(OutputStream text) {
    super(text);
  }

  @Override
  public synchronized void columns(List<String> names) {
    columns = names;
  }

  @Override
  public synchronized void change(byte kind, List<String> cells) {
    List<String> row = cells.stream().map(ResultTable::bounded).toList();
    if (!Change.adds(kind)) {
      size--;
      Deque<Long> known = places.get(row);
      if (known != null) {
        long place = known.getLast();
        remove(place);
        if (kind == Change.UPDATE_BEFORE && vacated.size() < MOST_ROWS) {
          vacated.push(place);
        }
      }
      return;
    }
    size++;
    long place = kind == Change.UPDATE_AFTER && !vacated.isEmpty() ? vacated.pop() : nextPlace++;
    rows.put(place, row);
    places.computeIfAbsent(row, absent -> new ArrayDeque<>(1)).add(place);
    if (rows.size() > MOST_ROWS) {
      remove(rows.firstKey());
    }
  }

  synchronized View view(int most) {
    List<List<String>> last =
        new ArrayList<>(rows.descendingMap().values().stream().limit(most).toList());
    Collections.reverse(last);
    return new View(columns, last, size);
  }

  private void remove(long place) {
    places.computeIfPresent(
        rows.remove(place),
        (row, known) -> {
          // Either the newest of its like is retracted, or the oldest makes room.
          if (known.getLast() == place) {
            known.removeLast();
          } else {
            known.remove(place);
          }
          return known.isEmpty() ? null : known;
        });
  }

  /** The hash, past the edge of any screen, keeps long cells with the same start apart. */
  private static String bounded(String cell) {
    return cell.length() <= LONGEST_CELL
        ? cell
        : cell.substring(0, LONGEST_CELL) + "…" + cell.hashCode();
  }
}
