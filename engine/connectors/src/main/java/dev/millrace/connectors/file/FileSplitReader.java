package dev.millrace.connectors.file;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.RecordStream;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Reads one file from a position to its end. */
final class FileSplitReader implements SplitReader {
  private static final int INFLATER_BUFFER_BYTES = 1 << 16;
  private static final int SEALED_BYTES = 4096;

  private final Path file;
  private final FilePosition start;
  private final List<OutputColumn> output;
  private final Consumer<RecordStream> beforeReading;
  private final RecordSize recordSize;
  private final boolean compressed;
  private final FileChannel channel;
  private final InputStream in;
  private final RecordStream records;

  /** How many of the file's bytes, as they are stored, have been read. */
  private long consumed;

  FileSplitReader(
      Path file,
      FilePosition start,
      Decoder decoder,
      List<OutputColumn> output,
      RecordSize recordSize,
      Consumer<RecordStream> beforeReading) {
    this.file = file;
    this.start = start;
    this.output = output;
    this.recordSize = recordSize;
    this.beforeReading = beforeReading;
    String name = file.getFileName().toString();
    String extension = name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
    if (Set.of("bz2", "xz", "zst", "zip").contains(extension)) {
      throw new MillraceException(
          "Cannot read %s: this compression is not supported. Unpack it, or use gzip."
              .formatted(file));
    }
    this.compressed = Set.of("gz", "gzip", "deflate").contains(extension);
    try {
      this.channel = FileChannel.open(file);
      this.in = open(extension);
      this.consumed = start.offset() == 0 ? 0 : channel.position();
    } catch (IOException e) {
      throw FileErrors.cannot("read", file, e);
    }
    this.records =
        new RecordStream(
            in,
            decoder,
            file.toString(),
            start.offset(),
            start.line(),
            start.size() - start.offset());
  }

  private InputStream open(String extension) throws IOException {
    InputStream stream = Channels.newInputStream(channel);
    try {
      requireSize(channel.size(), start.size());
      if (start.offset() > 0 && seal(start.offset()) != start.seal()) {
        throw new MillraceException(
            ("Cannot go on at line %d of %s: the part that has been read has changed. Put it back as"
                    + " it was, and give new data a new name.")
                .formatted(start.line(), file));
      }
      if (extension.equals("deflate")) {
        stream = new InflaterInputStream(stream);
      } else if (compressed) {
        stream = new GZIPInputStream(stream, INFLATER_BUFFER_BYTES);
      }
      stream.skipNBytes(start.offset());
      return stream;
    } catch (IOException | MillraceException e) {
      stream.close();
      throw e;
    }
  }

  /** A compressed file ends with a checksum of all its content. */
  private long seal(long offset) throws IOException {
    long end = compressed ? start.size() : offset;
    ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(end, SEALED_BYTES));
    int count = 0;
    while (count >= 0 && bytes.hasRemaining()) {
      count = channel.read(bytes, end - bytes.remaining());
    }
    CRC32C checksum = new CRC32C();
    checksum.update(bytes.flip());
    return checksum.getValue();
  }

  @Override
  public @Nullable Batch poll() {
    if (records.isFinished()) {
      return null;
    }
    beforeReading.accept(records);
    RowBatch decoded;
    try {
      decoded = records.read();
      long reached = compressed ? channel.position() : records.offset();
      recordSize.observe(decoded.size(), reached - consumed);
      consumed = reached;
    } catch (IOException e) {
      throw FileErrors.cannot("read", file, e);
    } catch (MillraceException e) {
      // A file that was cut short ends in a broken record, which is not the cause.
      requireSize(file.toFile().length(), Files.exists(file) ? start.size() : 0);
      throw e;
    }
    if (records.isFinished() && !compressed) {
      requireSize(records.offset(), start.size());
    }
    // Even an empty batch is returned, since null would let a later file go first.
    Vector[] columns = new Vector[output.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = output.get(i).of(decoded);
    }
    return new RowBatch(columns, decoded.changes(), decoded.size());
  }

  @Override
  public long backlog() {
    return recordSize.recordsIn(start.size() - consumed);
  }

  @Override
  public boolean isFinished() {
    return records.isFinished();
  }

  @Override
  public byte[] position() {
    long offset = records.offset();
    try {
      return new FilePosition(start.size(), start.modified(), offset, records.line(), seal(offset))
          .encode();
    } catch (IOException e) {
      throw FileErrors.cannot("read", file, e);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private void requireSize(long actual, long expected) {
    if (actual < expected) {
      throw new MillraceException(
          ("Cannot read %s: it has shrunk from %d to %d bytes. Put it back as it was, and give new"
                  + " data a new name.")
              .formatted(file, expected, actual));
    }
  }
}
