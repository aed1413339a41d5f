package dev.millrace.connectors.format;

import java.io.IOException;
import java.io.InputStream;

/** Finds where a record begins in the middle of a stream of lines, so that a file can be split. */
@FunctionalInterface
public interface RecordStarts {
  /** For formats in which each line feed ends a record. */
  RecordStarts LINES =
      in -> {
        long skipped = 0;
        for (int next = in.read(); next >= 0; next = in.read()) {
          skipped++;
          if (next == '\n') {
            break;
          }
        }
        return skipped;
      };

  /**
   * How many bytes come before a sure start of a record, or before the end. From a later place in
   * the same file it must never find an earlier start.
   *
   * @param in is buffered
   */
  long find(InputStream in) throws IOException;
}
