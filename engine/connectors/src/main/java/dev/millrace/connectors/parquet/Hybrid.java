package dev.millrace.connectors.parquet;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import java.util.Arrays;

/** Parquet's mix of repeated and bit-packed runs, which holds levels and dictionary indexes. */
final class Hybrid {
  private static final int GROUP = 8;

  private final byte[] data;
  private final int end;
  private final int width;
  private int at;
  private long left;
  private boolean packed;
  private int repeated;
  private long bit;

  Hybrid(byte[] data, int from, int end, int width) {
    if (width < 0 || width > Integer.SIZE || end < from || end > data.length) {
      throw Unreadable.damaged("a page's runs do not fit it");
    }
    this.data = data;
    this.at = from;
    this.end = end;
    this.width = width;
  }

  static int widthOf(int largest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(largest);
  }

  /** The value of so many bits, lowest first. Bits past the array's end are zero. */
  static long bits(byte[] data, long bit, int width) {
    int at = (int) (bit >>> 3);
    int shift = (int) bit & 7;
    long word = 0;
    if (at + Long.BYTES <= data.length) {
      word = Words.getLong(data, at);
    } else {
      for (int i = data.length - 1; i >= at; i--) {
        word = word << 8 | (data[i] & 0xFF);
      }
    }
    word >>>= shift;
    if (shift + width > Long.SIZE) {
      word |= (long) data[at + Long.BYTES] << (Long.SIZE - shift);
    }
    return width == Long.SIZE ? word : word & ((1L << width) - 1);
  }

  void read(int[] into, int count) {
    for (int done = 0; done < count; ) {
      if (left == 0) {
        beginRun();
      }
      int to = done + (int) Math.min(left, count - done);
      if (packed) {
        for (int i = done; i < to; i++, bit += width) {
          into[i] = (int) bits(data, bit, width);
        }
      } else {
        Arrays.fill(into, done, to, repeated);
      }
      left -= to - done;
      done = to;
    }
  }

  private void beginRun() {
    long header = 0;
    for (int shift = 0, next = -1; next < 0; shift += 7) {
      if (at >= end || shift > Integer.SIZE) {
        throw Unreadable.damaged("a page has fewer values than it says");
      }
      next = data[at++];
      header |= (long) (next & 0x7F) << shift;
    }
    packed = (header & 1) != 0;
    bit = (long) at * Byte.SIZE;
    left = packed ? (header >>> 1) * GROUP : header >>> 1;
    repeated = (int) bits(data, bit, width);
    at = (int) Math.min(end, at + (packed ? (header >>> 1) * width : (width + 7) / 8));
  }

  static void write(int[] values, int count, int width, ByteWriter out) {
    int loose = 0;
    for (int at = 0; at < count; ) {
      int to = at + 1;
      while (to < count && values[to] == values[at]) {
        to++;
      }
      if (to - at < GROUP) {
        // Only the last packed run may end within a group.
        at += GROUP;
        continue;
      }
      writePacked(values, loose, at, width, out);
      writeHeader((to - at) << 1, out);
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        out.writeByte(values[at] >>> shift);
      }
      at = to;
      loose = to;
    }
    writePacked(values, loose, count, width, out);
  }

  private static void writePacked(int[] values, int from, int to, int width, ByteWriter out) {
    if (to > from) {
      writeHeader(2 * ((to - from + GROUP - 1) / GROUP) + 1, out);
      pack(values, from, to, width, out);
    }
  }

  /** Fills up the last group of eight with zeros. */
  static void pack(int[] values, int from, int to, int width, ByteWriter out) {
    int size = (to - from + GROUP - 1) / GROUP * width;
    byte[] bytes = out.reserve(size);
    int at = out.size();
    int end = at + size;
    long pending = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      pending |= (long) values[i] << bits;
      for (bits += width; bits >= Byte.SIZE; bits -= Byte.SIZE, pending >>>= Byte.SIZE) {
        bytes[at++] = (byte) pending;
      }
    }
    for (; at < end; pending = 0) {
      bytes[at++] = (byte) pending;
    }
    out.setSize(end);
  }

  private static void writeHeader(int header, ByteWriter out) {
    int rest = header;
    for (; rest > 0x7F; rest >>>= 7) {
      out.writeByte(rest | 0x80);
    }
    out.writeByte(rest);
  }
}
