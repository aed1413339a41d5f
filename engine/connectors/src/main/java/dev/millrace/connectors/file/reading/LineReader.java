package dev.millrace.connectors.file.reading;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.BadRecords;
import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.format.RecordStarts;
import dev.millrace.connectors.format.RecordStream;
import dev.millrace.runtime.row.RowBatch;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a range of a file of lines. Its offset counts the bytes after any unpacking. Where a range
 * was cut, the readers on both sides move on to the same start of a record.
 */
final class LineReader implements FileFormat.Reader {
  /** As a range's records: its offset is a start of a record, on a line whose number is unknown. */
  private static final long MID_FILE = -1;

  private final InputStream in;
  private final RecordStream records;
  private final long end;
  private final long limit;
  private @Nullable Counting packed;

  LineReader(
      FileFormat.Input file,
      FileFormat.Range range,
      @Nullable RecordStarts starts,
      Decoder decoder,
      BadRecords badRecords)
      throws IOException {
    boolean atCut = range.offset() > 0 && range.records() == 0;
    long offset = atCut ? recordStart(file, range.offset(), starts) : range.offset();
    long line = range.offset() == 0 ? 1 : Math.max(RecordStream.UNKNOWN_LINE, range.records());
    this.end = range.end();
    this.limit = end == FileSplit.WHOLE ? end : recordStart(file, end, starts);
    this.in = open(file, offset);
    long expectedBytes = Math.min(limit, file.size()) - offset;
    this.records = new RecordStream(in, decoder, file.name(), offset, line, expectedBytes);
    records.sendBadRecordsTo(badRecords);
  }

  private static long recordStart(FileFormat.Input file, long cut, @Nullable RecordStarts starts)
      throws IOException {
    if (cut >= file.size()) {
      return cut;
    }
    if (starts == null) {
      throw new MillraceException(
          ("Cannot go on in %s: it was split between subtasks, which the format's new options do not"
                  + " allow. Go back to the old options until it has been read.")
              .formatted(file.name()));
    }
    try (InputStream rest = new BufferedInputStream(file.open(cut, Long.MAX_VALUE))) {
      return cut + starts.find(rest);
    }
  }

  private InputStream open(FileFormat.Input file, long offset) throws IOException {
    Compression compression = Compression.of(file.name());
    if (compression == Compression.NONE) {
      return file.open(offset, limit);
    }
    packed = new Counting(file.open(0, Long.MAX_VALUE));
    InputStream stream = packed;
    try {
      stream = compression.unpack(stream);
      stream.skipNBytes(offset);
      return stream;
    } catch (IOException e) {
      stream.close();
      throw e;
    }
  }

  String place() {
    return records.place();
  }

  @Override
  public RowBatch read(int most) throws IOException {
    return records.read(most);
  }

  @Override
  public boolean isFinished() {
    return records.isFinished();
  }

  @Override
  public FileFormat.Range rest() {
    long line = records.line();
    return new FileFormat.Range(
        records.offset(), line == RecordStream.UNKNOWN_LINE ? MID_FILE : line, end);
  }

  @Override
  public long reached() {
    return packed == null ? records.offset() : packed.count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Only a buffer reads from it, so single bytes need no count. */
  private static final class Counting extends FilterInputStream {
    long count;

    Counting(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int more = in.read(into, offset, length);
      count += Math.max(0, more);
      return more;
    }
  }
}
