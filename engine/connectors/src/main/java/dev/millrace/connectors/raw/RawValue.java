package dev.millrace.connectors.raw;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.format.Column;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.option.Options;
import dev.millrace.connectors.text.Scalars;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.table.OptionException;
import java.nio.charset.Charset;
import java.util.List;

/** How the one column of a raw table lies in bytes. */
record RawValue(Field column, Charset charset, boolean bigEndian) {
  static RawValue of(List<Field> columns, Options options) {
    if (columns.size() != 1) {
      throw new OptionException(
          "format",
          "The format 'raw' needs exactly one physical column, but the table has %d."
              .formatted(columns.size()));
    }
    Field column = columns.get(0);
    if (column.type().layout() != Layout.BYTES && width(column.type()) == 0) {
      throw new OptionException(
          "format",
          ("The format 'raw' cannot hold column `%s` of type %s. Use STRING, BYTES, BOOLEAN, an"
                  + " integer type, FLOAT or DOUBLE.")
              .formatted(column.name(), column.type()));
    }
    Charset charset = options.parsed("charset", "a charset such as 'UTF-8'", Charset::forName);
    String order = options.choice("endianness", "big-endian", "big-endian", "little-endian");
    return new RawValue(column, charset == null ? UTF_8 : charset, order.equals("big-endian"));
  }

  private static int width(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, TINYINT -> Byte.BYTES;
      case SMALLINT -> Short.BYTES;
      case INT, FLOAT -> Integer.BYTES;
      case BIGINT, DOUBLE -> Long.BYTES;
      default -> 0;
    };
  }

  boolean isUtf8Text() {
    return Scalars.isText(column.type()) && charset.equals(UTF_8);
  }

  void decodeNumber(byte[] data, int from, int to, Column out, int row) {
    int width = width(column.type());
    if (to - from != width) {
      throw new MalformedRecordException(
          "Column `%s` is of type %s and needs %d bytes, but the record has %d. Use BYTES or STRING."
              .formatted(column.name(), column.type(), width, to - from));
    }
    long word = Words.getLong(data, from);
    int unused = Long.SIZE - Byte.SIZE * width;
    long bits = (bigEndian ? Long.reverseBytes(word) : word << unused) >> unused;
    switch (column.type().kind()) {
      case BOOLEAN -> out.setLong(row, bits == 0 ? 0 : 1);
      case FLOAT -> out.setDouble(row, Float.intBitsToFloat((int) bits));
      case DOUBLE -> out.setDouble(row, Double.longBitsToDouble(bits));
      default -> out.setLong(row, bits);
    }
  }

  /** A NULL is an empty record. */
  void encode(RowBatch batch, int row, ByteWriter out) {
    Vector vector = batch.column(0);
    if (vector.isNull(row)) {
      return;
    }
    if (!(vector instanceof BytesVector bytes)) {
      encodeNumber(vector, row, out);
    } else if (Scalars.isText(column.type()) && !isUtf8Text()) {
      out.write(bytes.bytes(row).toString().getBytes(charset));
    } else {
      out.write(bytes.data, bytes.starts[row], bytes.lengths[row]);
    }
  }

  private void encodeNumber(Vector vector, int row, ByteWriter out) {
    long bits =
        switch (column.type().kind()) {
          case FLOAT -> Float.floatToIntBits((float) ((DoubleVector) vector).values[row]);
          case DOUBLE -> Double.doubleToLongBits(((DoubleVector) vector).values[row]);
          default -> ((LongVector) vector).values[row];
        };
    int unused = Long.BYTES - width(column.type());
    out.writeLong(bigEndian ? Long.reverseBytes(bits << (Byte.SIZE * unused)) : bits);
    out.setSize(out.size() - unused);
  }
}
