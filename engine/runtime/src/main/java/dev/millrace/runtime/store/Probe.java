package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;

/** The key and subkey that a table looks for. It shares their bytes with the caller. */
final class Probe {
  private static final byte[] NOTHING = {};

  private byte[] key = NOTHING;
  private int keyOffset;
  private int keyLength;
  private int keyHash;
  private byte[] subkey = NOTHING;
  private int subkeyOffset;
  private int subkeyLength;

  void setKey(Key sought) {
    // Storing a reference costs a write barrier, and a batch's keys share one array.
    if (key != sought.array()) {
      key = sought.array();
    }
    keyOffset = sought.offset();
    keyLength = sought.length();
    keyHash = sought.hash();
  }

  void setSubkey(byte[] array, int offset, int length) {
    if (subkey != array) {
      subkey = array;
    }
    subkeyOffset = offset;
    subkeyLength = length;
  }

  void setRecord(Records records, int address) {
    byte[] page = records.page(address);
    int at = Records.offset(address);
    setKey(new Key().point(page, records.keyOffset(page, at), records.keyLength(page, at)));
    setSubkey(page, records.subkeyOffset(page, at), records.subkeyLength(page, at));
  }

  Key key(Key view) {
    return view.point(key, keyOffset, keyLength, keyHash);
  }

  ByteReader subkey(ByteReader view) {
    return view.point(subkey, subkeyOffset, subkeyLength);
  }

  int keyHash() {
    return keyHash;
  }

  int entryHash() {
    return Records.entryHash(keyHash, subkey, subkeyOffset, subkeyLength);
  }

  boolean hasKeyOf(Records records, int address) {
    return hasKey(records, address, key, keyOffset, keyLength);
  }

  static boolean hasKey(Records records, int address, byte[] key, int offset, int length) {
    byte[] page = records.page(address);
    int at = Records.offset(address);
    return records.keyLength(page, at) == length
        && Words.equal(page, records.keyOffset(page, at), key, offset, length);
  }

  boolean hasSubkeyOf(Records records, int address) {
    byte[] page = records.page(address);
    int at = Records.offset(address);
    return records.subkeyLength(page, at) == subkeyLength
        && Words.equal(page, records.subkeyOffset(page, at), subkey, subkeyOffset, subkeyLength);
  }

  /** Negative if the sought subkey comes before the record's. */
  int compareSubkeyTo(Records records, int address) {
    return records.compareSubkey(subkey, subkeyOffset, subkeyLength, address);
  }

  /** Adds a record with this key and subkey. */
  int store(Arena arena, int valueLength) {
    int address = arena.allocate(keyLength, subkeyLength, valueLength);
    byte[] page = arena.page(address);
    int start = arena.keyOffset(page, Records.offset(address));
    Words.copyFresh(key, keyOffset, page, start, keyLength);
    if (subkeyLength > 0) {
      System.arraycopy(subkey, subkeyOffset, page, start + keyLength, subkeyLength);
    }
    return address;
  }
}
