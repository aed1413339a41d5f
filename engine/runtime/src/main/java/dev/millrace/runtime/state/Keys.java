package dev.millrace.runtime.state;

import dev.millrace.runtime.bytes.ByteHash;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.Arrays;

/** The serialized and hashed keys of a batch, one for each record. Used again for each batch. */
public final class Keys {
  private final ByteWriter bytes = new ByteWriter(1024);
  private final Key view = new Key();
  private int[] offsets = new int[65];
  private int[] hashes = new int[64];
  private int size;

  /** Empties this, and returns the writer to which each key goes before {@link #endKey}. */
  public ByteWriter reset() {
    size = 0;
    return bytes.reset();
  }

  public void endKey() {
    if (size == hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * size);
      offsets = Arrays.copyOf(offsets, 2 * size + 1);
    }
    int start = offsets[size];
    hashes[size] = ByteHash.of(bytes.array(), start, bytes.size() - start);
    offsets[++size] = bytes.size();
  }

  public int size() {
    return size;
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
