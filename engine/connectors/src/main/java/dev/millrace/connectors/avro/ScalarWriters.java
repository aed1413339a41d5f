package dev.millrace.connectors.avro;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.text.ValueWriter;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Layout;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes scalars in Avro's binary encoding, whose numbers are those of a {@link ByteWriter}. */
final class ScalarWriters {
  private static final ValueWriter.OfLong NUMBER = (value, out) -> out.writeVarLong(value);
  private static final ValueWriter.OfLong BOOLEAN = (value, out) -> out.writeByte((int) value);
  private static final ValueWriter.OfBytes SIZED =
      (data, from, length, out) -> out.writeSized(data, from, length);
  private static final ValueWriter.OfDouble DOUBLE =
      (value, out) -> out.writeLong(Double.doubleToRawLongBits(value));
  private static final ValueWriter.OfDouble FLOAT =
      (value, out) -> {
        out.writeLong(Float.floatToRawIntBits((float) value));
        out.setSize(out.size() - Float.BYTES);
      };

  private ScalarWriters() {}

  /** Null if the schema cannot hold the type. */
  static @Nullable ValueWriter of(Schema schema, DataType type, String path) {
    Schema.Type target = schema.getType();
    boolean whole = target == Schema.Type.INT || target == Schema.Type.LONG;
    return switch (type.kind()) {
      case BOOLEAN -> target == Schema.Type.BOOLEAN ? BOOLEAN : null;
      case TINYINT, SMALLINT, INT -> whole ? NUMBER : null;
      case BIGINT -> target == Schema.Type.LONG ? NUMBER : null;
      case DATE -> target == Schema.Type.INT ? NUMBER : null;
      case FLOAT ->
          target == Schema.Type.FLOAT ? FLOAT : target == Schema.Type.DOUBLE ? DOUBLE : null;
      case DOUBLE -> target == Schema.Type.DOUBLE ? DOUBLE : null;
      case TIME -> whole ? time(schema, type, path) : null;
      case TIMESTAMP, TIMESTAMP_LTZ -> target == Schema.Type.LONG ? time(schema, type, path) : null;
      case CHAR, VARCHAR ->
          target == Schema.Type.STRING
              ? SIZED
              : target == Schema.Type.ENUM ? symbol(schema, path) : null;
      case BINARY, VARBINARY ->
          target == Schema.Type.BYTES
              ? SIZED
              : target == Schema.Type.FIXED ? fixed(schema, path) : null;
      case DECIMAL ->
          schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                  && decimal.getScale() >= type.scale()
              ? decimal(schema, decimal, type, path)
              : null;
      default -> null;
    };
  }

  private static ValueWriter time(Schema schema, DataType type, String path) {
    long perMilli = Schemas.unitsPerMilli(schema);
    if (perMilli == 1 && type.layout() == Layout.LONG) {
      return NUMBER;
    }
    return (ValueWriter.OfObject)
        (value, out) -> {
          Instant time =
              value instanceof Long millis ? Instant.ofEpochMilli(millis) : (Instant) value;
          try {
            out.writeVarLong(
                Math.addExact(
                    Math.multiplyExact(time.getEpochSecond(), 1000 * perMilli),
                    time.getNano() / (1_000_000 / perMilli)));
          } catch (ArithmeticException e) {
            throw beyond(schema, path, time.toString());
          }
        };
  }

  private static ValueWriter.OfObject symbol(Schema schema, String path) {
    return (value, out) -> {
      String symbol = value.toString();
      if (!schema.hasEnumSymbol(symbol)) {
        throw beyond(schema, path, symbol);
      }
      out.writeVarLong(schema.getEnumOrdinal(symbol));
    };
  }

  private static ValueWriter.OfBytes fixed(Schema schema, String path) {
    return (data, from, length, out) -> {
      if (length != schema.getFixedSize()) {
        throw beyond(schema, path, length + " bytes");
      }
      out.write(data, from, length);
    };
  }

  private static ValueWriter decimal(
      Schema schema, LogicalTypes.Decimal target, DataType type, String path) {
    boolean fixed = schema.getType() == Schema.Type.FIXED;
    if (!fixed
        && type.layout() == Layout.LONG
        && target.getScale() == type.scale()
        && target.getPrecision() >= type.precision()) {
      return (ValueWriter.OfLong)
          (unscaled, out) -> {
            int length =
                (Long.SIZE - Long.numberOfLeadingZeros(unscaled ^ (unscaled >> 63))) / 8 + 1;
            out.writeVarLong(length);
            out.writeLong(Long.reverseBytes(unscaled << (Long.SIZE - Byte.SIZE * length)));
            out.setSize(out.size() - (Long.BYTES - length));
          };
    }
    return (ValueWriter.OfObject)
        (value, out) -> {
          BigDecimal number =
              (value instanceof Long digits
                      ? BigDecimal.valueOf(digits, type.scale())
                      : (BigDecimal) value)
                  .setScale(target.getScale(), RoundingMode.UNNECESSARY);
          if (number.precision() > target.getPrecision()) {
            throw beyond(schema, path, number.toPlainString());
          }
          byte[] bytes = number.unscaledValue().toByteArray();
          if (fixed) {
            for (int i = bytes.length; i < schema.getFixedSize(); i++) {
              out.writeByte(bytes[0] >> 7);
            }
          } else {
            out.writeVarLong(bytes.length);
          }
          out.write(bytes);
        };
  }

  private static MillraceException beyond(Schema schema, String path, String value) {
    return new MillraceException(
        "Column `%s` holds %s, which its Avro %s cannot. Change the value or the schema."
            .formatted(path, MalformedRecordException.excerpt(value), Schemas.describe(schema)));
  }
}
