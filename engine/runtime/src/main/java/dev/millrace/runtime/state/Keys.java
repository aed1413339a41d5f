package dev.millrace.runtime.state;

import dev.millrace.runtime.bytes.ByteHash;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import java.util.Arrays;

/** The serialized and hashed keys of a batch, one for each record. Used again for each batch. */
public final class Keys {
  private static final int SHORT_KEY = 2 * Long.BYTES;

  private final ByteWriter bytes;
  private final Key view = new Key();
  private int[] offsets;
  private int[] hashes;
  private int size;

  public Keys() {
    this(64, 1024);
  }

  private Keys(int keys, int length) {
    bytes = new ByteWriter(length);
    offsets = new int[keys + 1];
    hashes = new int[keys];
  }

  /** A copy of the keys at the first {@code count} positions, of which there is at least one. */
  public Keys select(int[] positions, int count) {
    int length = 0;
    for (int i = 0; i < count; i++) {
      length += offsets[positions[i] + 1] - offsets[positions[i]];
    }
    // A short key is copied as two words, which may run past its end.
    byte[] source = bytes.reserve(SHORT_KEY);
    Keys selected = new Keys(count, length + SHORT_KEY);
    byte[] target = selected.bytes.array();
    for (int i = 0; i < count; i++) {
      int from = offsets[positions[i]];
      int to = selected.offsets[i];
      int keyLength = offsets[positions[i] + 1] - from;
      if (keyLength <= SHORT_KEY) {
        Words.setLong(target, to, Words.getLong(source, from));
        Words.setLong(target, to + Long.BYTES, Words.getLong(source, from + Long.BYTES));
      } else {
        System.arraycopy(source, from, target, to, keyLength);
      }
      selected.offsets[i + 1] = to + keyLength;
      selected.hashes[i] = hashes[positions[i]];
    }
    selected.bytes.setSize(length);
    selected.size = count;
    return selected;
  }

  /** Empties this, and returns the writer to which each key goes before {@link #endKey}. */
  public ByteWriter reset() {
    size = 0;
    return bytes.reset();
  }

  public void endKey() {
    endUnhashedKey();
    hashKey(size - 1);
  }

  /**
   * Leaves the hash to {@link #hashAll}, which is faster for keys written byte by byte: the
   * processor stalls when it reads them as words straight away.
   */
  public void endUnhashedKey() {
    if (size == hashes.length) {
      grow();
    }
    offsets[++size] = bytes.size();
  }

  private void grow() {
    hashes = Arrays.copyOf(hashes, 2 * size);
    offsets = Arrays.copyOf(offsets, 2 * size + 1);
  }

  public void add(Key key) {
    bytes.write(key.array(), key.offset(), key.length());
    endUnhashedKey();
    hashes[size - 1] = key.hash();
  }

  public void hashAll() {
    for (int key = 0; key < size; key++) {
      hashKey(key);
    }
  }

  private void hashKey(int key) {
    hashes[key] = ByteHash.of(bytes.array(), offsets[key], offsets[key + 1] - offsets[key]);
  }

  public int size() {
    return size;
  }

  /** The hashes by record, which the caller only reads. The array may be longer than the batch. */
  public int[] hashes() {
    return hashes;
  }

  public int hash(int record) {
    return hashes[record];
  }

  /** A record's key, valid until the next call. */
  public Key get(int record) {
    int start = offsets[record];
    return view.point(bytes.array(), start, offsets[record + 1] - start, hashes[record]);
  }
}
