package dev.millrace.sql.match;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.Arrays;

/**
 * A partial match, or a complete one that waits for earlier ones to fail. Its rows have no gaps, so
 * its first row and a count for each variable say all. Rows are numbered within their partition.
 */
final class Candidate {
  final int[] counts;
  long start;
  long startTime;

  /** The variable of its last row; -1 before the first. */
  int variable;

  boolean complete;

  Candidate(int variables) {
    counts = new int[variables];
  }

  void begin(long row, long time) {
    Arrays.fill(counts, 0);
    start = row;
    startTime = time;
    variable = -1;
    complete = false;
  }

  void copyFrom(Candidate other) {
    System.arraycopy(other.counts, 0, counts, 0, counts.length);
    start = other.start;
    startTime = other.startTime;
    variable = other.variable;
    complete = other.complete;
  }

  /** The number of a variable's first row, if it has one. */
  long firstRow(int of) {
    return start + rowsBefore(of);
  }

  int rowCount(int of) {
    return of == RowPattern.ALL ? rowsBefore(counts.length) : counts[of];
  }

  private int rowsBefore(int of) {
    int rows = 0;
    for (int i = 0; i < of; i++) {
      rows += counts[i];
    }
    return rows;
  }

  void write(ByteWriter out) {
    out.writeVarLong(start);
    out.writeVarLong(startTime);
    out.writeByte(complete ? 1 : 0);
    out.writeVarLong(variable);
    for (int i = 0; i <= variable; i++) {
      out.writeVarLong(counts[i]);
    }
  }

  void read(ByteReader in) {
    begin(in.readVarLong(), in.readVarLong());
    complete = in.readByte() != 0;
    variable = in.readVarInt();
    for (int i = 0; i <= variable; i++) {
      counts[i] = in.readVarInt();
    }
  }
}
