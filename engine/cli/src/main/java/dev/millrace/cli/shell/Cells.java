package dev.millrace.cli.shell;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Draws rows as a table that fits a terminal. */
final class Cells {
  private static final int NARROWEST = 6;
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d+)?|<NULL>");
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]");

  private Cells() {}

  /** Data must not move the cursor or send the terminal commands. */
  static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            control ->
                switch (control.group()) {
                  case "\n" -> "\\\\n";
                  case "\t" -> "\\\\t";
                  default -> "\\\\u%04x".formatted((int) control.group().charAt(0));
                });
  }

  static List<AttributedString> table(List<String> titles, List<List<String>> rows, int room) {
    int[] widths = titles.stream().mapToInt(title -> cell(title).columnLength()).toArray();
    boolean[] numeric = new boolean[widths.length];
    Arrays.fill(numeric, true);
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Math.min(room, cell(row.get(i)).columnLength()));
        numeric[i] &= NUMBER.matcher(row.get(i)).matches();
      }
    }
    narrow(widths, room - 3 * widths.length - 1);
    List<AttributedString> lines = new ArrayList<>();
    lines.add(border(widths));
    lines.add(line(titles, widths, numeric, AttributedStyle.BOLD));
    lines.add(border(widths));
    rows.forEach(row -> lines.add(line(row, widths, numeric, AttributedStyle.DEFAULT)));
    lines.add(border(widths));
    return lines;
  }

  /** Takes from the widest columns first. */
  private static void narrow(int[] widths, int room) {
    for (int most = IntStream.of(widths).max().orElse(0) - 1;
        most >= NARROWEST && IntStream.of(widths).sum() > room;
        most--) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.min(widths[i], most);
      }
    }
  }

  private static AttributedString cell(String text) {
    return new AttributedString(printable(text));
  }

  private static AttributedString line(
      List<String> cells, int[] widths, boolean[] numeric, AttributedStyle style) {
    AttributedStringBuilder line = new AttributedStringBuilder().append("|");
    for (int i = 0; i < widths.length; i++) {
      AttributedString cell = cell(cells.get(i));
      String text =
          cell.columnLength() <= widths[i]
              ? cell.toString()
              : cell.columnSubSequence(0, widths[i] - 1) + "…";
      String padding =
          " ".repeat(Math.max(0, widths[i] - new AttributedString(text).columnLength()));
      line.append(" ").append(numeric[i] ? padding + text : text + padding, style).append(" |");
    }
    return line.toAttributedString();
  }

  private static AttributedString border(int[] widths) {
    return new AttributedString(
        IntStream.of(widths)
            .mapToObj(width -> "-".repeat(width + 2))
            .collect(Collectors.joining("+", "+", "+")));
  }
}
