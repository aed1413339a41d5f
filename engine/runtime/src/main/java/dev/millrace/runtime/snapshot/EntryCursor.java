package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.bytes.ByteWriter;
import java.io.IOException;
import java.util.Arrays;

/** Stands on one entry after another, in the order of their {@link SortKeys}. */
public abstract class EntryCursor {
  public final ByteWriter sortKey = new ByteWriter();

  /** Holds the value until the cursor moves. */
  public byte[] value = {};

  public int valueOffset;
  public int valueLength;
  public long stamp = LiveEntry.NO_STAMP;

  /** Whether the entry says that older ones with its sort key are gone. */
  public boolean removed;

  /** Whether it is removed by a floor that older entries are below as well. */
  boolean vanished;

  /** False at the end. */
  public abstract boolean next() throws IOException;

  public final int compareTo(byte[] other, int length) {
    return Arrays.compareUnsigned(sortKey.array(), 0, sortKey.size(), other, 0, length);
  }

  public final byte[] copyOfValue() {
    return Arrays.copyOfRange(value, valueOffset, valueOffset + valueLength);
  }
}
