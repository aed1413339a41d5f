package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.ByteHash;
import dev.millrace.runtime.bytes.Words;

/**
 * Reads records that lie end to end in pages of bytes.
 *
 * <p>A record is a header word, the table's fixed fields, the key, the subkey and the value. The
 * header holds three flags and the three lengths; in a wide record, whose lengths do not fit there,
 * they follow the fixed fields. An address is a page number and a word offset, and is positive.
 */
class Records {
  static final int NONE = 0;
  static final int PAGE_SIZE = 1 << 15;
  static final int CACHE_LINE = 64;
  static final int HEADER = Integer.BYTES;
  static final int WIDE_LENGTHS = 3 * Integer.BYTES;
  static final int WIDE = 1 << 31;
  static final int DEAD = 1 << 30;

  /** On a changed record: a file may hold an older version of it. */
  static final int STORED = 1 << 29;

  static final int KEY_SHIFT = 22;
  static final int SUBKEY_SHIFT = 12;
  static final int MAX_NARROW_KEY = 0x7F;
  static final int MAX_NARROW_SUBKEY = 0x3FF;
  static final int MAX_NARROW_VALUE = 0xFFF;

  private static final int OFFSET_BITS = 13;
  static final int MAX_PAGES = 1 << (31 - OFFSET_BITS);

  /** The length of the header and the fixed fields. */
  final int prefix;

  byte[][] pages;

  /** How many bytes of each page hold records, live or dead. */
  int[] fills;

  Records(int prefix, byte[][] pages, int[] fills) {
    this.prefix = prefix;
    this.pages = pages;
    this.fills = fills;
  }

  static int address(int page, int offset) {
    return page << OFFSET_BITS | offset >>> 2;
  }

  static int pageNumber(int address) {
    return address >>> OFFSET_BITS;
  }

  static int offset(int address) {
    return (address & ((1 << OFFSET_BITS) - 1)) << 2;
  }

  /** Rounds up to words, and long records by up to a 16th, so that growing one seldom moves it. */
  static int rounded(int length) {
    int step = Math.max(Integer.BYTES, Integer.highestOneBit(length) >>> 4);
    return (length + step - 1) & -step;
  }

  final byte[] page(int address) {
    return pages[pageNumber(address)];
  }

  /** Reads five bytes spread over the first bytes of some records, and returns their sum. */
  final int readAhead(int[] addresses, int count, int bytes) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      byte[] page = page(addresses[i]);
      int first = offset(addresses[i]);
      int last = Math.min(page.length, first + Math.max(1, bytes)) - 1;
      sum += page[first] + page[last];
      if (bytes > CACHE_LINE) {
        int middle = (first + last) >>> 1;
        sum += page[middle] + page[(first + middle) >>> 1] + page[(middle + last) >>> 1];
      }
    }
    return sum;
  }

  /** A fixed field of four bytes, counted from 0. */
  final int field(int address, int field) {
    return Words.getInt(page(address), offset(address) + HEADER + field * Integer.BYTES);
  }

  /** When a record of a table with a time to live was written: its last fixed field. */
  final long stamp(int address) {
    return Words.getLong(page(address), offset(address) + prefix - Long.BYTES);
  }

  final int keyOffset(byte[] page, int at) {
    return at + prefix + (Words.getInt(page, at) < 0 ? WIDE_LENGTHS : 0);
  }

  final int keyLength(byte[] page, int at) {
    int header = Words.getInt(page, at);
    return header < 0 ? Words.getInt(page, at + prefix) : header >>> KEY_SHIFT & MAX_NARROW_KEY;
  }

  final int subkeyOffset(byte[] page, int at) {
    return keyOffset(page, at) + keyLength(page, at);
  }

  final int subkeyLength(byte[] page, int at) {
    int header = Words.getInt(page, at);
    return header < 0
        ? Words.getInt(page, at + prefix + Integer.BYTES)
        : header >>> SUBKEY_SHIFT & MAX_NARROW_SUBKEY;
  }

  final int valueOffset(byte[] page, int at) {
    return subkeyOffset(page, at) + subkeyLength(page, at);
  }

  final int valueLength(byte[] page, int at) {
    int header = Words.getInt(page, at);
    return header < 0
        ? Words.getInt(page, at + prefix + 2 * Integer.BYTES)
        : header & MAX_NARROW_VALUE;
  }

  final int size(byte[] page, int at) {
    return rounded(valueOffset(page, at) + valueLength(page, at) - at);
  }

  /** Negative if the given subkey comes before the record's. */
  final int compareSubkey(byte[] subkey, int offset, int length, int address) {
    byte[] page = page(address);
    int at = offset(address);
    return Words.compare(
        subkey, offset, length, page, subkeyOffset(page, at), subkeyLength(page, at));
  }

  final int keyHash(int address) {
    byte[] page = page(address);
    int at = offset(address);
    return ByteHash.of(page, keyOffset(page, at), keyLength(page, at));
  }

  /** The hash of the key and subkey together. */
  final int entryHash(int address) {
    byte[] page = page(address);
    int at = offset(address);
    return entryHash(keyHash(address), page, subkeyOffset(page, at), subkeyLength(page, at));
  }

  static int entryHash(int keyHash, byte[] subkey, int offset, int length) {
    return 31 * keyHash + ByteHash.of(subkey, offset, length);
  }

  /** The first live record of a page, or {@link #NONE}. */
  final int firstIn(int page) {
    return liveFrom(page, 0);
  }

  /** The next live record of the same page. The given one may have been freed just now. */
  final int nextInPage(int address) {
    int page = pageNumber(address);
    int at = offset(address);
    return fills[page] == 0 ? NONE : liveFrom(page, at + size(pages[page], at));
  }

  private int liveFrom(int page, int start) {
    byte[] bytes = pages[page];
    for (int at = start; at < fills[page]; at += size(bytes, at)) {
      if ((Words.getInt(bytes, at) & DEAD) == 0) {
        return address(page, at);
      }
    }
    return NONE;
  }
}
