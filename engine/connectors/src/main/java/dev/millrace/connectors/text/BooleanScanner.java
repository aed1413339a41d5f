package dev.millrace.connectors.text;

import dev.millrace.connectors.format.Column;
import dev.millrace.runtime.bytes.Words;

/** Reads {@code true} and {@code false}. */
final class BooleanScanner extends ValueScanner {
  private static final int TRUE = 't' | 'r' << 8 | 'u' << 16 | 'e' << 24;
  private static final int FALS = 'f' | 'a' << 8 | 'l' << 16 | 's' << 24;

  private final Column column;

  BooleanScanner(Column column) {
    this.column = column;
  }

  @Override
  public int scan(byte[] data, int at, int row) {
    int word = Words.getInt(data, at);
    if (word == TRUE) {
      column.setLong(row, 1);
      return at + 4;
    }
    if (word == FALS && data[at + 4] == 'e') {
      column.setLong(row, 0);
      return at + 5;
    }
    return UNUSUAL;
  }
}
