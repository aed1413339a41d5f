package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.Arrays;

/** What one table has in one file. The slices of a name count as one table. */
final class TableFigures {
  /** Not counting removals. */
  long entries;

  long removals;
  long bytes;

  /** The lowest and highest {@linkplain SortKeys#time time} of an entry or removal. */
  long earliest = Long.MAX_VALUE;

  long latest = Long.MIN_VALUE;

  /** Ascending, once they are written or read. */
  private long[] slices = {};

  private int sliceCount;

  static TableFigures read(ByteReader in) {
    TableFigures figures = new TableFigures();
    figures.entries = in.readVarLong();
    figures.removals = in.readVarLong();
    figures.bytes = in.readVarLong();
    figures.earliest = in.readVarLong();
    figures.latest = in.readVarLong();
    figures.sliceCount = in.readVarInt();
    figures.slices = new long[figures.sliceCount];
    for (int i = 0; i < figures.sliceCount; i++) {
      figures.slices[i] = (i == 0 ? 0 : figures.slices[i - 1]) + in.readVarLong();
    }
    return figures;
  }

  void write(ByteWriter out) {
    sortSlices();
    for (long figure : new long[] {entries, removals, bytes, earliest, latest, sliceCount}) {
      out.writeVarLong(figure);
    }
    for (int i = 0; i < sliceCount; i++) {
      out.writeVarLong(slices[i] - (i == 0 ? 0 : slices[i - 1]));
    }
  }

  void add(long time, boolean removal, int size) {
    entries += removal ? 0 : 1;
    removals += removal ? 1 : 0;
    bytes += size;
    earliest = Math.min(earliest, time);
    latest = Math.max(latest, time);
  }

  /** A slice comes again in each key group. */
  void addSlice(long slice) {
    if (sliceCount == slices.length) {
      sortSlices();
      slices = Arrays.copyOf(slices, 2 * sliceCount + 64);
    }
    slices[sliceCount++] = slice;
  }

  /** The lowest slice at or after a number, or {@code Long.MAX_VALUE}. */
  long ceiling(long from) {
    int below = slicesBelow(from);
    return below == sliceCount ? Long.MAX_VALUE : slices[below];
  }

  int slicesFrom(long from) {
    return sliceCount - slicesBelow(from);
  }

  /** Estimates the share of it that is below a floor. */
  double shareBelow(long floor) {
    if (floor <= earliest || floor > latest) {
      return floor <= earliest ? 0 : 1;
    }
    return sliceCount > 0
        ? (double) slicesBelow(floor) / sliceCount
        : ((double) floor - (double) earliest) / ((double) latest - (double) earliest + 1);
  }

  private int slicesBelow(long slice) {
    int found = Arrays.binarySearch(slices, 0, sliceCount, slice);
    return found >= 0 ? found : -found - 1;
  }

  private void sortSlices() {
    Arrays.sort(slices, 0, sliceCount);
    int distinct = 0;
    for (int i = 0; i < sliceCount; i++) {
      if (distinct == 0 || slices[i] != slices[distinct - 1]) {
        slices[distinct++] = slices[i];
      }
    }
    sliceCount = distinct;
  }
}
