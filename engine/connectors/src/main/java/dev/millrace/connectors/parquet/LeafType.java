package dev.millrace.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** How a SQL type that is not nested is stored, which is as Flink stores it. */
record LeafType(SchemaElement element, Plain plain) {
  private static final int MILLI_NANOS = 1_000_000;

  /** Appends a value that is not NULL in the encoding PLAIN; a boolean takes a byte. */
  @FunctionalInterface
  interface Plain {
    void write(Vector vector, int row, ByteWriter out);
  }

  static LeafType of(String name, DataType type, ParquetSettings settings) {
    SchemaElement element = new SchemaElement(name);
    return switch (type.kind()) {
      case BOOLEAN ->
          new LeafType(
              element.setType(Type.BOOLEAN),
              (vector, row, out) -> out.writeByte((int) number(vector, row)));
      case TINYINT -> int32(element.setConverted_type(ConvertedType.INT_8));
      case SMALLINT -> int32(element.setConverted_type(ConvertedType.INT_16));
      case INT -> int32(element);
      case DATE -> int32(element.setConverted_type(ConvertedType.DATE));
      case TIME -> int32(element.setConverted_type(ConvertedType.TIME_MILLIS));
      case BIGINT ->
          new LeafType(
              element.setType(Type.INT64),
              (vector, row, out) -> out.writeLong(number(vector, row)));
      case FLOAT ->
          new LeafType(
              element.setType(Type.FLOAT),
              (vector, row, out) ->
                  writeInt(Float.floatToIntBits((float) ((DoubleVector) vector).values[row]), out));
      case DOUBLE ->
          new LeafType(
              element.setType(Type.DOUBLE),
              (vector, row, out) ->
                  out.writeLong(Double.doubleToLongBits(((DoubleVector) vector).values[row])));
      case CHAR, VARCHAR -> binary(element.setConverted_type(ConvertedType.UTF8));
      case BINARY, VARBINARY -> binary(element);
      case DECIMAL -> decimal(element, type);
      case TIMESTAMP, TIMESTAMP_LTZ ->
          settings.timestampUnit == null
              ? int96(element, settings.timestamps)
              : int64(element, settings.timestampUnit, settings.timestamps);
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  static void writeInt(int value, ByteWriter out) {
    Words.setInt(out.reserve(Integer.BYTES), out.size(), value);
    out.setSize(out.size() + Integer.BYTES);
  }

  private static long number(Vector vector, int row) {
    return ((LongVector) vector).values[row];
  }

  private static LeafType int32(SchemaElement element) {
    return new LeafType(
        element.setType(Type.INT32),
        (vector, row, out) -> writeInt((int) number(vector, row), out));
  }

  private static LeafType binary(SchemaElement element) {
    return new LeafType(
        element.setType(Type.BYTE_ARRAY),
        (vector, row, out) -> {
          BytesVector bytes = (BytesVector) vector;
          writeInt(bytes.lengths[row], out);
          out.write(bytes.data, bytes.starts[row], bytes.lengths[row]);
        });
  }

  private static LeafType decimal(SchemaElement element, DataType type) {
    int width = BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1;
    element
        .setType(Type.FIXED_LEN_BYTE_ARRAY)
        .setType_length(width)
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(type.precision())
        .setScale(type.scale());
    if (type.layout() == Layout.LONG) {
      int unused = (Long.BYTES - width) * Byte.SIZE;
      return new LeafType(
          element,
          (vector, row, out) -> {
            out.writeLong(Long.reverseBytes(number(vector, row) << unused));
            out.setSize(out.size() - Long.BYTES + width);
          });
    }
    return new LeafType(
        element,
        (vector, row, out) -> {
          byte[] bytes =
              ((BigDecimal) requireNonNull(vector.get(row))).unscaledValue().toByteArray();
          for (int i = bytes.length; i < width; i++) {
            out.writeByte(bytes[0] >> Byte.SIZE);
          }
          out.write(bytes);
        });
  }

  private static LeafType int96(SchemaElement element, Timestamps timestamps) {
    return new LeafType(
        element.setType(Type.INT96),
        (vector, row, out) -> {
          long millis = timestamps.toStored(millis(vector, row));
          long day = Math.floorDiv(millis, Timestamps.DAY_MILLIS);
          out.writeLong((millis - day * Timestamps.DAY_MILLIS) * MILLI_NANOS + nanos(vector, row));
          writeInt((int) day + Timestamps.JULIAN_DAY_OF_1970, out);
        });
  }

  private static LeafType int64(SchemaElement element, ChronoUnit unit, Timestamps timestamps) {
    TimeUnit stored =
        switch (unit) {
          case MILLIS -> TimeUnit.MILLIS(new MilliSeconds());
          case MICROS -> TimeUnit.MICROS(new MicroSeconds());
          default -> TimeUnit.NANOS(new NanoSeconds());
        };
    long perMilli = Conversions.perMilli(unit);
    long most = Long.MAX_VALUE / perMilli - 1;
    return new LeafType(
        element
            .setType(Type.INT64)
            .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(false, stored))),
        (vector, row, out) -> {
          long millis = timestamps.toStored(millis(vector, row));
          if (millis > most || millis < -most) {
            throw new MillraceException(
                "Parquet cannot hold %s of `%s` in this unit. Set a coarser 'parquet.timestamp.time.unit'."
                    .formatted(Instant.ofEpochMilli(millis), element.getName()));
          }
          out.writeLong(millis * perMilli + nanos(vector, row) * perMilli / MILLI_NANOS);
        });
  }

  private static long millis(Vector vector, int row) {
    return vector instanceof LongVector longs
        ? longs.values[row]
        : ((Instant) requireNonNull(vector.get(row))).toEpochMilli();
  }

  /** Those past the millisecond. */
  private static int nanos(Vector vector, int row) {
    return vector instanceof LongVector
        ? 0
        : ((Instant) requireNonNull(vector.get(row))).get(ChronoField.NANO_OF_SECOND) % MILLI_NANOS;
  }
}
