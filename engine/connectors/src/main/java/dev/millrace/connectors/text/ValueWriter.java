package dev.millrace.connectors.text;

import static java.util.Objects.requireNonNull;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.Vector;

/** Writes the values of one type, none of them null, as text. */
public interface ValueWriter {
  void write(Vector vector, int row, ByteWriter out);

  /** Writes a member of a nested value. */
  void writeBoxed(Object value, ByteWriter out);

  /** Writes the layout LONG. */
  @FunctionalInterface
  interface OfLong extends ValueWriter {
    void writeLong(long value, ByteWriter out);

    @Override
    default void write(Vector vector, int row, ByteWriter out) {
      writeLong(((LongVector) vector).values[row], out);
    }

    @Override
    default void writeBoxed(Object value, ByteWriter out) {
      writeLong((Long) value, out);
    }
  }

  /** Writes the layout DOUBLE. */
  @FunctionalInterface
  interface OfDouble extends ValueWriter {
    void writeDouble(double value, ByteWriter out);

    @Override
    default void write(Vector vector, int row, ByteWriter out) {
      writeDouble(((DoubleVector) vector).values[row], out);
    }

    @Override
    default void writeBoxed(Object value, ByteWriter out) {
      writeDouble((Double) value, out);
    }
  }

  /** Writes the layout BYTES. */
  @FunctionalInterface
  interface OfBytes extends ValueWriter {
    void writeBytes(byte[] data, int from, int length, ByteWriter out);

    @Override
    default void write(Vector vector, int row, ByteWriter out) {
      BytesVector bytes = (BytesVector) vector;
      writeBytes(bytes.data, bytes.starts[row], bytes.lengths[row], out);
    }

    @Override
    default void writeBoxed(Object value, ByteWriter out) {
      Bytes bytes = (Bytes) value;
      writeBytes(bytes.array(), bytes.offset(), bytes.length(), out);
    }
  }

  /** Writes boxed values of any layout. */
  @FunctionalInterface
  interface OfObject extends ValueWriter {
    @Override
    default void write(Vector vector, int row, ByteWriter out) {
      writeBoxed(requireNonNull(vector.get(row)), out);
    }
  }
}
