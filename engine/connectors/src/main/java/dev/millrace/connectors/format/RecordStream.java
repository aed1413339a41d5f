package dev.millrace.connectors.format;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.RowBatch;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads a stream of lines a buffer at a time, and has a decoder turn them into batches. */
public final class RecordStream {
  /** The most bytes in one record. */
  public static final int MAX_RECORD_BYTES = 16 << 20;

  /** As a line's number, in the middle of a file. Places are then given in bytes. */
  public static final long UNKNOWN_LINE = 0;

  private static final int BUFFER_BYTES = 256 << 10;
  private static final int MIN_BUFFER_BYTES = 64;
  private static final int SPARE_BYTES = 1 + Decoder.PADDING;

  private final InputStream in;
  private final Decoder decoder;
  private final String name;
  private final boolean reusesBuffer;
  private int bufferBytes;
  private BadRecords badRecords = BadRecords.FAIL;

  // The buffer holds whole lines from position to end, and the start of another up to filled.
  private byte[] data = new byte[0];
  private int position;
  private int end;
  private int filled;
  private long bufferOffset;
  private long line;
  private boolean exhausted;
  private boolean needsMore = true;

  /**
   * @param name says in messages where the stream comes from
   * @param offset how many bytes came before {@code in}
   * @param line the number of its first line
   * @param expectedBytes a guess at its length, so that a short stream gets a small buffer
   */
  public RecordStream(
      InputStream in, Decoder decoder, String name, long offset, long line, long expectedBytes) {
    this.in = in;
    this.decoder = decoder;
    this.name = name;
    this.bufferOffset = offset;
    this.line = line;
    this.reusesBuffer = !decoder.rows().sharesInput();
    this.bufferBytes = (int) Math.max(MIN_BUFFER_BYTES, Math.min(BUFFER_BYTES, expectedBytes + 1));
  }

  /** Without this, a malformed record fails the read. */
  public void sendBadRecordsTo(BadRecords target) {
    badRecords = target;
  }

  /** The bytes before the next record. */
  public long offset() {
    return bufferOffset + Math.min(position, filled);
  }

  /** The line on which the next record, or the one being decoded, begins. */
  public long line() {
    return line;
  }

  public boolean isFinished() {
    return exhausted && position == end;
  }

  /** The next rows. There may be none before the stream is finished. */
  public RowBatch read() throws IOException {
    return read(Batch.TARGET_SIZE);
  }

  /** As {@link #read()}, but stops once it has so many rows. */
  public RowBatch read(int most) throws IOException {
    if (needsMore && !exhausted) {
      fill();
    }
    decoder.begin(data, line == 1);
    decodeRecords(most);
    return decoder.rows().build();
  }

  private void decodeRecords(int most) {
    Rows rows = decoder.rows();
    while (position < end && rows.size() < most) {
      int before = rows.size();
      int next;
      try {
        next = decoder.decodeLine(data, position, end, exhausted);
      } catch (MalformedRecordException e) {
        rows.truncate(before);
        next = reject(e);
      }
      if (next == Decoder.INCOMPLETE) {
        needsMore = true;
        return;
      }
      position = next;
      line += line == UNKNOWN_LINE ? 0 : decoder.linesInRecord();
    }
    needsMore = position == end;
  }

  private int reject(MalformedRecordException problem) {
    int next = decoder.endOfBadLine(data, position);
    int to = next;
    while (to > position && (data[to - 1] == '\n' || data[to - 1] == '\r')) {
      to--;
    }
    badRecords.add(place(), new Bytes(data, position, to - position), problem);
    return next;
  }

  /** Names the next record, or the one being decoded. */
  public String place() {
    return name + (line == UNKNOWN_LINE ? ", byte " + (offset() + 1) : ", line " + line);
  }

  private void fill() throws IOException {
    int kept = filled - position;
    if (kept > MAX_RECORD_BYTES) {
      throw malformed(
          "The record is longer than the limit of %d MiB. Look for a missing line end or quote."
              .formatted(MAX_RECORD_BYTES >> 20));
    }
    int capacity = Math.min(Math.max(bufferBytes, 2 * kept), MAX_RECORD_BYTES + 1);
    bufferBytes = Math.min(BUFFER_BYTES, 2 * bufferBytes);
    boolean reuse = reusesBuffer && data.length == capacity + SPARE_BYTES;
    byte[] next = reuse ? data : new byte[capacity + SPARE_BYTES];
    System.arraycopy(data, position, next, 0, kept);
    bufferOffset += position;
    data = next;
    position = 0;
    filled = kept + in.readNBytes(data, kept, capacity - kept);
    exhausted = filled < capacity;
    if (bufferOffset == 0 && decoder.expectsUtf8()) {
      skipByteOrderMark();
    }
    end = filled;
    if (!exhausted) {
      while (end > position && data[end - 1] != '\n') {
        end--;
      }
    } else if (end > position && data[end - 1] != '\n') {
      data[end++] = '\n';
    }
  }

  private void skipByteOrderMark() {
    int start = Words.getInt(data, 0);
    if (filled >= 3 && (start & 0xFFFFFF) == 0xBFBBEF) {
      position = 3;
    } else if (filled >= 2 && ((start & 0xFFFF) == 0xFEFF || (start & 0xFFFF) == 0xFFFE)) {
      throw malformed("The text is in UTF-16. Save it as UTF-8.");
    }
  }

  private MillraceException malformed(@Nullable String problem) {
    return new MillraceException("Cannot read " + place() + ": " + problem);
  }
}
