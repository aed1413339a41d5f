package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.bytes.Bytes;

/**
 * One entry of a stored state, for inspection.
 *
 * @param subkey empty in a table of values; for a timer, its time as an ordered long and then its
 *     namespace
 * @param stamp when it was last written, or {@link #NO_STAMP} if its table has no time to live
 */
public record LiveEntry(
    TableId table, int keyGroup, Bytes key, Bytes subkey, Bytes value, long stamp) {
  public static final long NO_STAMP = Long.MAX_VALUE;

  public long bytes() {
    return (long) key.length() + subkey.length() + value.length();
  }
}
