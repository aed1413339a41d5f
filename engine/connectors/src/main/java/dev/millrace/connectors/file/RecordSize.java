package dev.millrace.connectors.file;

import dev.millrace.runtime.connector.SplitReader;

/** Estimates how many records are left in files, from the mean size of those read so far. */
final class RecordSize {
  private long records;
  private long bytes;

  void observe(int moreRecords, long moreBytes) {
    records += moreRecords;
    bytes += moreBytes;
  }

  long recordsIn(long unreadBytes) {
    return bytes == 0
        ? SplitReader.UNKNOWN_BACKLOG
        : Math.round((double) Math.max(0, unreadBytes) / (double) bytes * (double) records);
  }
}
