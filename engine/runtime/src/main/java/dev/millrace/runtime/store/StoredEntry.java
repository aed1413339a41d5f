package dev.millrace.runtime.store;

import dev.millrace.runtime.state.Key;

/** A view of one entry on its way to or from a state file. Its owner points it elsewhere later. */
public final class StoredEntry {
  public final Key key = new Key();

  /** Holds the subkey and the value. */
  public byte[] array = new byte[0];

  public int subkeyOffset;
  public int subkeyLength;
  public int valueOffset;
  public int valueLength;

  /** When it was written, if its table is stamped. */
  public long stamp;
}
