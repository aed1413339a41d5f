package dev.millrace.runtime.stream.io;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.connector.Split;
import java.util.ArrayList;
import java.util.List;

/** The numbers from {@code next} to {@code last}. There may be more than a long can count. */
record Range(long next, long last) {
  static final Range EMPTY = new Range(1, 0);

  static Range of(Split split) {
    ByteReader in = ByteReader.of(split.position());
    return new Range(in.readLong(), in.readLong());
  }

  byte[] encode() {
    ByteWriter out = new ByteWriter();
    out.writeLong(next);
    out.writeLong(last);
    return out.toArray();
  }

  boolean isEmpty() {
    return next > last;
  }

  int sizeUpTo(int most) {
    if (isEmpty()) {
      return 0;
    }
    return Long.compareUnsigned(last - next, most) < 0 ? (int) (last - next) + 1 : most;
  }

  Range after(int count) {
    return next + (count - 1) == last ? EMPTY : new Range(next + count, last);
  }

  /** At most so many ranges of nearly equal size, in rising order, the longer ones first. */
  List<Range> cut(int parts) {
    List<Range> ranges = new ArrayList<>();
    Range rest = this;
    for (int left = parts; !rest.isEmpty(); left--) {
      long end = rest.next + Long.divideUnsigned(rest.last - rest.next, left);
      ranges.add(new Range(rest.next, end));
      rest = end == last ? EMPTY : new Range(end + 1, last);
    }
    return ranges;
  }
}
