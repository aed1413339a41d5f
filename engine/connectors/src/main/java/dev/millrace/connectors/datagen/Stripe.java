package dev.millrace.connectors.datagen;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.connector.Split;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The row numbers {@code next}, {@code next + stride} and so on, below {@code end}. Stripes
 * interleave, so that a sequence rises at the same pace in all of them.
 */
record Stripe(long next, long stride, long end) {
  static final long ENDLESS = Long.MAX_VALUE;

  static Stripe of(Split split) {
    ByteReader in = ByteReader.of(split.position());
    return new Stripe(in.readVarLong(), in.readVarLong(), in.readVarLong());
  }

  byte[] encode() {
    ByteWriter out = new ByteWriter();
    out.writeVarLong(next);
    out.writeVarLong(stride);
    out.writeVarLong(end);
    return out.toArray();
  }

  /** How many rows are left of a source that has so many in all. */
  long remaining(long total) {
    long limit = Math.min(end, total);
    return next >= limit ? 0 : (limit - next - 1) / stride + 1;
  }

  Stripe advance(long rows) {
    return new Stripe(next + rows * stride, stride, end);
  }

  Stripe endingAt(long limit) {
    return new Stripe(next, stride, Math.min(end, limit));
  }

  /** The same rows, dealt in turn to so many stripes. */
  List<Stripe> deal(int parts) {
    return IntStream.range(0, parts)
        .mapToObj(part -> new Stripe(next + part * stride, stride * parts, end))
        .toList();
  }
}
