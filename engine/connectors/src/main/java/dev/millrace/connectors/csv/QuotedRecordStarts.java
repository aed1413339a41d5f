package dev.millrace.connectors.csv;

import dev.millrace.connectors.format.RecordStarts;
import dev.millrace.connectors.format.RecordStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * A line feed may end a record or lie within quotes. This follows both readings of it until they
 * agree on a record's end, or until one needs a record longer than any that can be read.
 */
final class QuotedRecordStarts implements RecordStarts {
  private static final int CHUNK_BYTES = 1 << 16;
  private static final long TOO_LONG = RecordStream.MAX_RECORD_BYTES + 1L;

  /** Where {@link CsvSplitter} would be after a byte. */
  private enum State {
    BEFORE_FIELD,
    IN_FIELD,
    IN_QUOTES,
    AT_QUOTE,
    AFTER_QUOTES,
    BROKEN
  }

  private final byte delimiter;
  private final byte quote;
  private final boolean trimSpaces;

  private QuotedRecordStarts(CsvSettings settings) {
    this.delimiter = (byte) settings.delimiter.charAt(0);
    this.quote = (byte) settings.quote.charAt(0);
    this.trimSpaces = settings.trimSpaces;
  }

  /** Null where escapes, comments or wide characters give a line feed still more readings. */
  static @Nullable RecordStarts of(CsvSettings settings) {
    if (!settings.escape.isEmpty()) {
      return null;
    }
    if (settings.quote.isEmpty()) {
      return LINES;
    }
    boolean plain = (settings.delimiter + settings.quote).matches("\\p{ASCII}{2}");
    return plain && !settings.allowComments ? new QuotedRecordStarts(settings) : null;
  }

  @Override
  public long find(InputStream in) throws IOException {
    long position = LINES.find(in);
    Reading outside = new Reading(State.BEFORE_FIELD, position);
    Reading inside = new Reading(State.IN_QUOTES, position);
    byte[] chunk = new byte[CHUNK_BYTES];
    for (int size; (size = in.readNBytes(chunk, 0, chunk.length)) > 0; position += size) {
      int from = 0;
      if (inside.state == State.IN_QUOTES
          && outside.state != State.IN_QUOTES
          && inside.isPossibleAt(position + size)) {
        from = lastLineFeedBeforeAnyQuote(chunk, size);
      }
      for (int i = from; i < size; i++) {
        long next = position + i + 1;
        outside.take(chunk[i], next);
        inside.take(chunk[i], next);
        if (chunk[i] == '\n' && outside.allowsStartAt(next) && inside.allowsStartAt(next)) {
          return next;
        }
      }
    }
    return position;
  }

  /** Up to there, both readings stay as they are. */
  private int lastLineFeedBeforeAnyQuote(byte[] chunk, int size) {
    int at = 0;
    while (at < size - 1 && chunk[at] != quote) {
      at++;
    }
    while (at > 0 && chunk[at] != '\n') {
      at--;
    }
    return at;
  }

  private final class Reading {
    State state;
    long recordStart;

    Reading(State state, long recordStart) {
      this.state = state;
      this.recordStart = recordStart;
    }

    boolean isPossibleAt(long position) {
      return position - recordStart <= TOO_LONG;
    }

    boolean allowsStartAt(long position) {
      return recordStart == position || !isPossibleAt(position);
    }

    void take(byte value, long next) {
      if (state == State.IN_QUOTES) {
        state = value == quote ? State.AT_QUOTE : state;
      } else if (CsvSplitter.isLineEnd(value)) {
        state = State.BEFORE_FIELD;
        recordStart = next;
      } else if (state != State.BROKEN) {
        state = value == delimiter ? State.BEFORE_FIELD : within(value);
      }
    }

    private State within(byte value) {
      boolean space = value >= 0 && value <= ' ';
      if (value == quote && (state == State.BEFORE_FIELD || state == State.AT_QUOTE)) {
        return State.IN_QUOTES;
      }
      return switch (state) {
        case BEFORE_FIELD -> space && trimSpaces ? state : State.IN_FIELD;
        case AT_QUOTE, AFTER_QUOTES -> space ? State.AFTER_QUOTES : State.BROKEN;
        default -> state;
      };
    }
  }
}
