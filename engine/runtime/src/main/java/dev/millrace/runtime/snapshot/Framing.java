package dev.millrace.runtime.snapshot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.runtime.bytes.Words;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** What the writer and the reader of state files agree on. See docs/formats.md. */
final class Framing {
  static final int VERSION = 1;
  static final String MAGIC = "MILLRACE";
  static final int FILE_HEADER = MAGIC.length() + Integer.BYTES;

  /** A block's length and checksum. */
  static final int BLOCK_HEADER = 2 * Integer.BYTES;

  private Framing() {}

  static byte[] fileHeader() {
    byte[] header = Arrays.copyOf(MAGIC.getBytes(US_ASCII), FILE_HEADER);
    Words.setInt(header, MAGIC.length(), VERSION);
    return header;
  }

  static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
