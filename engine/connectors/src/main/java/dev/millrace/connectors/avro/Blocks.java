package dev.millrace.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.format.MalformedRecordException;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;

/** Reads the header of an Avro container file, and then its blocks from some offset on. */
final class Blocks implements Closeable {
  static final byte[] MAGIC = {'O', 'b', 'j', 1};
  static final String SCHEMA_KEY = "avro.schema";
  static final String CODEC_KEY = "avro.codec";

  private static final int MARKER_BYTES = 16;

  /** The records' bytes are followed by {@link Decoder#PADDING}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Block(long offset, long records, byte[] data) {}

  private final FileFormat.Input file;
  private final long size;
  private final Schema schema;
  private final Codec codec;
  private final byte[] marker;
  private InputStream in;
  private long offset;

  /** Stands before the first block that begins at or after {@code from}. */
  Blocks(FileFormat.Input file, long from) throws IOException {
    this.file = file;
    this.size = file.size();
    this.in = new BufferedInputStream(file.open(0, size));
    try {
      if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
        throw fault("It is not an Avro container file. Move it, or correct 'format'.");
      }
      offset = MAGIC.length;
      Map<String, String> header = readHeader();
      this.marker = read(MARKER_BYTES);
      this.schema = parse(header.getOrDefault(SCHEMA_KEY, ""));
      this.codec = codec(header.getOrDefault(CODEC_KEY, Codec.NULL.label()));
      if (from > offset) {
        seek(from);
      }
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  Schema schema() {
    return schema;
  }

  /** Where the next block begins. */
  long offset() {
    return offset;
  }

  Block next() throws IOException {
    long start = offset;
    long records = readNumber();
    byte[] stored = read(readNumber());
    if (records < 0 || !Arrays.equals(read(MARKER_BYTES), marker)) {
      throw damaged(start, "its end is not where its size says");
    }
    try {
      return new Block(start, records, codec.expand(stored));
    } catch (IOException | RuntimeException e) {
      throw damaged(start, String.valueOf(e.getMessage()));
    }
  }

  MillraceException damaged(long block, String problem) {
    return fault(
        "The block at byte %d cannot be used: %s. Write the file again, or remove it."
            .formatted(block, problem));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private Map<String, String> readHeader() throws IOException {
    Map<String, String> header = new HashMap<>();
    for (long count = readNumber(); count != 0; count = readNumber()) {
      if (count < 0) {
        readNumber();
      }
      for (long i = Math.abs(count); i > 0; i--) {
        String key = new String(read(readNumber()), UTF_8);
        byte[] value = read(readNumber());
        if (key.equals(SCHEMA_KEY) || key.equals(CODEC_KEY)) {
          header.put(key, new String(value, UTF_8));
        }
      }
    }
    return header;
  }

  private Schema parse(String text) {
    try {
      return Schemas.lenientParser().parse(text);
    } catch (RuntimeException e) {
      throw fault("Its header holds no valid schema. Write the file again, or remove it.");
    }
  }

  private Codec codec(String label) {
    Codec named = Codec.named(label);
    if (named == null) {
      throw fault(
          "Its codec %s is not supported. Write it with one of %s."
              .formatted(
                  MalformedRecordException.excerpt(label), String.join(", ", Codec.names())));
    }
    return named;
  }

  /** Every block begins just behind a marker. */
  private void seek(long from) throws IOException {
    in.close();
    offset = Math.min(from, size) - MARKER_BYTES;
    in = new BufferedInputStream(file.open(offset, size));
    byte[] window = read(MARKER_BYTES);
    while (offset < size && !Arrays.equals(window, marker)) {
      System.arraycopy(window, 1, window, 0, MARKER_BYTES - 1);
      window[MARKER_BYTES - 1] = readByte();
    }
    if (!Arrays.equals(window, marker)) {
      throw cutShort();
    }
  }

  private long readNumber() throws IOException {
    long value = 0;
    byte next = -1;
    for (int shift = 0; next < 0 && shift < Long.SIZE; shift += 7) {
      next = readByte();
      value |= (next & 0x7FL) << shift;
    }
    return (value >>> 1) ^ -(value & 1);
  }

  private byte readByte() throws IOException {
    int next = in.read();
    if (next < 0) {
      throw cutShort();
    }
    offset++;
    return (byte) next;
  }

  private byte[] read(long length) throws IOException {
    if (length < 0 || length > Codec.MAX_BLOCK_BYTES) {
      throw damaged(
          offset, "its size is not within the limit of " + (Codec.MAX_BLOCK_BYTES >> 20) + " MiB");
    }
    byte[] bytes = new byte[(int) Math.min(length, size - offset)];
    if (in.readNBytes(bytes, 0, bytes.length) < length) {
      throw cutShort();
    }
    offset += length;
    return bytes;
  }

  private MillraceException cutShort() {
    return fault(
        "It ends in the middle of a block. Write a file under a hidden name, and rename it when it is whole.");
  }

  private MillraceException fault(String problem) {
    return new MillraceException("Cannot read " + file.name() + ": " + problem);
  }
}
