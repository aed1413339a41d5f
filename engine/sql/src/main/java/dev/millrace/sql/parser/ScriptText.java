package dev.millrace.sql.parser;

import java.util.stream.IntStream;

/** A script with the name of its file. */
public final class ScriptText {
  private static final int EXCERPT_WIDTH = 120;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String fileName;
  private final String text;
  private final int[] lineStarts;

  public ScriptText(String fileName, String content) {
    this.fileName = fileName;
    this.text = content.startsWith(BYTE_ORDER_MARK) ? content.substring(1) : content;
    this.lineStarts = IntStream.rangeClosed(0, text.length()).filter(this::startsLine).toArray();
  }

  public String fileName() {
    return fileName;
  }

  String text() {
    return text;
  }

  Place placeOf(Token token) {
    return new Place(this, Math.max(1, token.beginLine), Math.max(1, token.beginColumn));
  }

  /** The text from the start of one token to the end of another. */
  String between(Token first, Token last) {
    return text.substring(
        offset(first.beginLine, first.beginColumn), offset(last.endLine, last.endColumn + 1));
  }

  int offset(int line, int column) {
    return Math.min(text.length(), lineStarts[Math.min(line, lineStarts.length) - 1] + column - 1);
  }

  /** The line and a caret under the column, each after a line break, with secrets hidden. */
  String excerpt(int line, int column) {
    int lineStart = offset(line, 1);
    int lineEnd = line < lineStarts.length ? lineStarts[line] : text.length();
    int caret = Math.min(lineEnd, offset(line, column));
    int from = lineEnd - lineStart > EXCERPT_WIDTH ? caret - EXCERPT_WIDTH / 2 : lineStart;
    from = Math.max(lineStart, from);
    int to = Math.min(lineEnd, from + EXCERPT_WIDTH);
    String shown = Secrets.hideIn(text).substring(from, to).replaceAll("\\p{Cntrl}", " ");
    if (shown.isBlank()) {
      return "";
    }
    String margin = from > lineStart ? "  ... " : "  ";
    String tail = text.substring(to, lineEnd).isBlank() ? "" : " ...";
    String pointer = " ".repeat(margin.length() + caret - from) + "^";
    return "\n" + margin + shown.stripTrailing() + tail + "\n" + pointer;
  }

  private boolean startsLine(int offset) {
    return offset == 0
        || text.charAt(offset - 1) == '\n'
        || (text.charAt(offset - 1) == '\r' && !text.startsWith("\n", offset));
  }

  @Override
  public String toString() {
    return fileName;
  }
}
