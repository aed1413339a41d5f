package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;

/** Writes a lone scalar, which is not null, as bytes that sort as the values do. */
final class OrderedBytes {
  private OrderedBytes() {}

  static void write(Vector vector, int row, ByteWriter out) {
    if (vector instanceof LongVector longs) {
      out.writeOrderedLong(longs.values[row]);
    } else if (vector instanceof DoubleVector doubles) {
      long bits = Double.doubleToLongBits(doubles.values[row]);
      out.writeOrderedLong(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
    } else if (vector instanceof BytesVector bytes) {
      // The first byte keeps the empty string from being an empty subkey.
      out.writeByte(0);
      out.write(bytes.data, bytes.starts[row], bytes.lengths[row]);
    } else if (vector.get(row) instanceof BigDecimal decimal) {
      BigInteger unscaled = decimal.unscaledValue();
      out.writeOrderedLong(unscaled.shiftRight(Long.SIZE).longValue());
      out.writeOrderedLong(unscaled.longValue() ^ Long.MIN_VALUE);
    } else if (vector.get(row) instanceof Instant instant) {
      out.writeOrderedLong(instant.getEpochSecond());
      out.writeOrderedLong(instant.getNano());
    } else {
      throw new IllegalArgumentException("Nested values have no order");
    }
  }
}
