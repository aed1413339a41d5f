package dev.millrace.connectors.file.reading;

import dev.millrace.runtime.connector.SplitReader;

/** Estimates how many records are left in files, from the mean size of those read so far. */
public final class RecordSize {
  private long records;
  private long bytes;

  void observe(int moreRecords, long moreBytes) {
    records += moreRecords;
    bytes += moreBytes;
  }

  public long recordsIn(long unreadBytes) {
    return bytes == 0
        ? SplitReader.UNKNOWN_BACKLOG
        : Math.round((double) Math.max(0, unreadBytes) / (double) bytes * (double) records);
  }
}
