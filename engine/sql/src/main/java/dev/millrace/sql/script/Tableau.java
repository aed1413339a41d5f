package dev.millrace.sql.script;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws rows in a frame, as Flink's {@code print()} does. */
final class Tableau {
  static final String EMPTY = "Empty set\n";
  private static final String ELLIPSIS = "...";

  private final List<String> titles;
  private final int[] widths;

  /** A column is widened to hold its title. */
  Tableau(List<String> titles, int[] widths) {
    this.titles = titles;
    this.widths =
        IntStream.range(0, widths.length)
            .map(i -> Math.max(widths[i], width(titles.get(i))))
            .toArray();
  }

  /** A whole table, with columns as wide as their contents. */
  static String of(List<String> titles, List<List<String>> rows) {
    if (rows.isEmpty()) {
      return EMPTY;
    }
    int[] widths =
        IntStream.range(0, titles.size())
            .map(i -> rows.stream().mapToInt(row -> width(row.get(i))).max().orElse(0))
            .toArray();
    Tableau tableau = new Tableau(titles, widths);
    return rows.stream()
        .map(tableau::row)
        .collect(Collectors.joining("", tableau.head(), tableau.foot(rows.size())));
  }

  String head() {
    return border() + row(titles) + border();
  }

  String row(List<String> cells) {
    StringBuilder line = new StringBuilder("|");
    for (int i = 0; i < widths.length; i++) {
      String cell = shortened(cells.get(i), widths[i]);
      line.append(" ".repeat(widths[i] - width(cell) + 1)).append(cell).append(" |");
    }
    return line.append('\n').toString();
  }

  String foot(long rows) {
    return border() + rows + (rows == 1 ? " row in set\n" : " rows in set\n");
  }

  private String border() {
    return IntStream.of(widths)
        .mapToObj(width -> "-".repeat(width + 2))
        .collect(Collectors.joining("+", "+", "+\n"));
  }

  private static String shortened(String cell, int most) {
    if (width(cell) <= most) {
      return cell;
    }
    int end = 0;
    int room = most - ELLIPSIS.length();
    while (room >= width(cell.codePointAt(end))) {
      room -= width(cell.codePointAt(end));
      end = cell.offsetByCodePoints(end, 1);
    }
    return cell.substring(0, end) + ELLIPSIS;
  }

  private static int width(String text) {
    return text.codePoints().map(Tableau::width).sum();
  }

  /** East Asian characters and emoji take two cells of a terminal. */
  private static int width(int character) {
    boolean wide =
        (character >= 0x1100 && character <= 0x115F)
            || (character >= 0x2E80 && character <= 0xA4CF)
            || (character >= 0xAC00 && character <= 0xD7A3)
            || (character >= 0xF900 && character <= 0xFAFF)
            || (character >= 0xFE30 && character <= 0xFE6F)
            || (character >= 0xFF00 && character <= 0xFF60)
            || (character >= 0x1F300 && character <= 0x1FAFF)
            || (character >= 0x20000 && character <= 0x3FFFD);
    return wide ? 2 : 1;
  }
}
