package dev.millrace.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.text.Scalars;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The values of a statement's parameters as bytes, in which they wait in a checkpoint. Each value
 * begins with a tag, so an edited job can still publish them. The tags' numbers are stored.
 */
final class Parameters {
  private static final int NULL = 0;
  private static final int BOOLEAN = 1;
  private static final int INT = 2;
  private static final int LONG = 3;
  private static final int FLOAT = 4;
  private static final int DOUBLE = 5;
  private static final int DECIMAL = 6;
  private static final int TEXT = 7;
  private static final int BYTES = 8;
  private static final int DATE = 9;
  private static final int TIME = 10;
  private static final int TIMESTAMP = 11;
  private static final int INSTANT = 12;
  private static final int SQL_DATE = 13;
  private static final int SQL_TIME = 14;
  private static final int SQL_TIMESTAMP = 15;
  private static final int UNIQUE_ID = 16;
  private static final int ARRAY = 17;
  private static final int TYPED = 18;
  private static final int ZONED = 19;

  /** A NULL of one of JDBC's types. */
  record Null(int sqlType) {}

  /** A value that the driver is to convert to one of JDBC's types. */
  record Typed(Object value, int sqlType) {}

  /** One of JDBC's own dates and times, to be shown in a zone. */
  record Zoned(Object value, String zone) {}

  /** An array, with the database's name for its elements' type. */
  record Elements(String typeName, List<@Nullable Object> values) {}

  private Parameters() {}

  /** Writes a column's value. */
  static void write(Vector values, int row, DataType type, ByteWriter out) {
    if (values.isNull(row)) {
      writeNumber(NULL, sqlType(type), out);
    } else if (values instanceof BytesVector bytes) {
      out.writeByte(Scalars.isText(type) ? TEXT : BYTES);
      out.writeSized(bytes.data, bytes.starts[row], bytes.lengths[row]);
    } else if (values instanceof LongVector longs && isInteger(type)) {
      writeNumber(LONG, longs.values[row], out);
    } else {
      write(toJdbc(requireNonNull(values.get(row)), type), out);
    }
  }

  /** Writes text that the server is to read as a value of its column's type. */
  static void writeUntyped(ByteWriter text, ByteWriter out) {
    writeNumber(TYPED, Types.OTHER, out);
    out.writeByte(TEXT);
    out.writeSized(text.array(), 0, text.size());
  }

  static boolean isInteger(DataType type) {
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INT, BIGINT -> true;
      default -> false;
    };
  }

  /** A boxed value of the engine as a driver takes it. */
  static Object toJdbc(Object value, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> (Long) value != 0;
      case FLOAT -> ((Double) value).floatValue();
      case DECIMAL ->
          value instanceof Long digits ? BigDecimal.valueOf(digits, type.scale()) : value;
      case CHAR, VARCHAR -> value.toString();
      case BINARY, VARBINARY -> ((Bytes) value).toArray();
      case DATE -> LocalDate.ofEpochDay((Long) value);
      case TIME -> LocalTime.ofNanoOfDay((Long) value * 1_000_000);
      case TIMESTAMP -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
      case TIMESTAMP_LTZ -> instant(value).atOffset(ZoneOffset.UTC);
      case ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        for (Object element : (List<?>) value) {
          elements.add(element == null ? null : toJdbc(element, type.child(0)));
        }
        yield new Elements(postgresqlName(type.child(0)), elements);
      }
      default -> value;
    };
  }

  /** Throws IllegalArgumentException for a value of a class that cannot be stored. */
  static void write(@Nullable Object value, ByteWriter out) {
    if (value == null) {
      writeNumber(NULL, Types.NULL, out);
    } else if (value instanceof String || value instanceof Character) {
      writeText(TEXT, value, out);
    } else if (value instanceof Long number) {
      writeNumber(LONG, number, out);
    } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      writeNumber(INT, ((Number) value).intValue(), out);
    } else if (value instanceof Double number) {
      out.writeByte(DOUBLE);
      out.writeLong(Double.doubleToRawLongBits(number));
    } else if (value instanceof Float number) {
      writeNumber(FLOAT, Float.floatToRawIntBits(number), out);
    } else if (value instanceof BigDecimal || value instanceof BigInteger) {
      writeText(DECIMAL, value, out);
    } else if (value instanceof Boolean flag) {
      writeNumber(BOOLEAN, flag ? 1 : 0, out);
    } else if (value instanceof byte[] bytes) {
      out.writeByte(BYTES);
      out.writeSized(bytes, 0, bytes.length);
    } else if (value instanceof UUID) {
      writeText(UNIQUE_ID, value, out);
    } else if (value instanceof Null absent) {
      writeNumber(NULL, absent.sqlType, out);
    } else if (value instanceof Typed typed) {
      writeNumber(TYPED, typed.sqlType, out);
      write(typed.value, out);
    } else if (value instanceof Zoned zoned) {
      writeText(ZONED, zoned.zone, out);
      write(zoned.value, out);
    } else if (value instanceof Elements array) {
      writeText(ARRAY, array.typeName, out);
      out.writeVarLong(array.values.size());
      array.values.forEach(element -> write(element, out));
    } else {
      writeTime(value, out);
    }
  }

  /** Reads what {@link #bind} takes. */
  static Object read(ByteReader in) {
    int tag = in.readByte();
    return switch (tag) {
      case NULL -> new Null(in.readVarInt());
      case BOOLEAN -> in.readVarLong() != 0;
      case INT -> in.readVarInt();
      case LONG -> in.readVarLong();
      case FLOAT -> Float.intBitsToFloat(in.readVarInt());
      case DOUBLE -> Double.longBitsToDouble(in.readLong());
      case DECIMAL -> new BigDecimal(readText(in));
      case TEXT -> readText(in);
      case BYTES -> in.readSized();
      case DATE -> LocalDate.ofEpochDay(in.readVarLong());
      case TIME -> LocalTime.ofNanoOfDay(in.readVarLong());
      case TIMESTAMP -> LocalDateTime.ofInstant(readInstant(in), ZoneOffset.UTC);
      case INSTANT -> readInstant(in).atOffset(ZoneOffset.UTC);
      case SQL_DATE -> new java.sql.Date(in.readVarLong());
      case SQL_TIME -> new java.sql.Time(in.readVarLong());
      case SQL_TIMESTAMP -> java.sql.Timestamp.from(readInstant(in));
      case UNIQUE_ID -> UUID.fromString(readText(in));
      case ARRAY -> new Elements(readText(in), readSeveral(in));
      case TYPED -> {
        int sqlType = in.readVarInt();
        yield new Typed(read(in), sqlType);
      }
      case ZONED -> {
        String zone = readText(in);
        yield new Zoned(read(in), zone);
      }
      default -> throw new IllegalStateException("Unknown tag " + tag);
    };
  }

  static void writeAll(List<?> values, ByteWriter out) {
    out.writeVarLong(values.size());
    values.forEach(value -> write(value, out));
  }

  static List<Object> readAll(ByteReader in) {
    List<Object> values = new ArrayList<>();
    for (int left = in.readVarInt(); left > 0; left--) {
      values.add(read(in));
    }
    return values;
  }

  static void bindAll(PreparedStatement statement, List<Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      bind(statement, i + 1, values.get(i));
    }
  }

  static void bind(PreparedStatement statement, int index, Object value) throws SQLException {
    if (value instanceof String text) {
      statement.setString(index, text);
    } else if (value instanceof Long number) {
      statement.setLong(index, number);
    } else if (value instanceof Double number) {
      statement.setDouble(index, number);
    } else if (value instanceof Null absent) {
      statement.setNull(index, absent.sqlType);
    } else if (value instanceof Typed typed) {
      statement.setObject(index, typed.value, typed.sqlType);
    } else if (value instanceof Elements array) {
      statement.setArray(
          index, statement.getConnection().createArrayOf(array.typeName, array.values.toArray()));
    } else if (value instanceof Zoned zoned) {
      Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone(zoned.zone), Locale.ROOT);
      if (zoned.value instanceof java.sql.Timestamp timestamp) {
        statement.setTimestamp(index, timestamp, calendar);
      } else if (zoned.value instanceof java.sql.Time time) {
        statement.setTime(index, time, calendar);
      } else {
        statement.setDate(index, (java.sql.Date) zoned.value, calendar);
      }
    } else {
      statement.setObject(index, value);
    }
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's own dates and times extend it.
  private static void writeTime(Object value, ByteWriter out) {
    if (value instanceof LocalDateTime time) {
      writeInstant(TIMESTAMP, time.toInstant(ZoneOffset.UTC), out);
    } else if (value instanceof LocalDate date) {
      writeNumber(DATE, date.toEpochDay(), out);
    } else if (value instanceof LocalTime time) {
      writeNumber(TIME, time.toNanoOfDay(), out);
    } else if (value instanceof OffsetDateTime time) {
      writeInstant(INSTANT, time.toInstant(), out);
    } else if (value instanceof Instant instant) {
      writeInstant(INSTANT, instant, out);
    } else if (value instanceof java.sql.Timestamp time) {
      writeInstant(SQL_TIMESTAMP, time.toInstant(), out);
    } else if (value instanceof java.sql.Date date) {
      writeNumber(SQL_DATE, date.getTime(), out);
    } else if (value instanceof java.sql.Time time) {
      writeNumber(SQL_TIME, time.getTime(), out);
    } else {
      throw new IllegalArgumentException(
          "A parameter of %s cannot wait in a checkpoint. Set it as a string, a number, a time or bytes."
              .formatted(value.getClass()));
    }
  }

  private static List<@Nullable Object> readSeveral(ByteReader in) {
    List<@Nullable Object> values = new ArrayList<>();
    readAll(in).forEach(value -> values.add(value instanceof Null ? null : value));
    return values;
  }

  private static void writeNumber(int tag, long number, ByteWriter out) {
    out.writeByte(tag);
    out.writeVarLong(number);
  }

  private static void writeText(int tag, Object value, ByteWriter out) {
    byte[] text = value.toString().getBytes(UTF_8);
    out.writeByte(tag);
    out.writeSized(text, 0, text.length);
  }

  private static void writeInstant(int tag, Instant instant, ByteWriter out) {
    writeNumber(tag, instant.getEpochSecond(), out);
    out.writeVarLong(instant.getNano());
  }

  private static String readText(ByteReader in) {
    int length = in.readVarInt();
    return new String(in.array(), in.skip(length), length, UTF_8);
  }

  private static Instant readInstant(ByteReader in) {
    return Instant.ofEpochSecond(in.readVarLong(), in.readVarLong());
  }

  private static Instant instant(Object value) {
    return value instanceof Long millis ? Instant.ofEpochMilli(millis) : (Instant) value;
  }

  /** A NULL of its column's type spares the server from planning the statement again. */
  private static int sqlType(DataType type) {
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INT, BIGINT -> Types.BIGINT;
      case DOUBLE -> Types.DOUBLE;
      case DECIMAL -> Types.NUMERIC;
      case CHAR, VARCHAR -> Types.VARCHAR;
      default -> Types.NULL;
    };
  }

  private static String postgresqlName(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "bool";
      case TINYINT, SMALLINT, INT, BIGINT -> "int8";
      case FLOAT -> "float4";
      case DOUBLE -> "float8";
      case DECIMAL -> "numeric";
      case DATE -> "date";
      case TIME -> "time";
      case TIMESTAMP -> "timestamp";
      case TIMESTAMP_LTZ -> "timestamptz";
      default -> "text";
    };
  }
}
