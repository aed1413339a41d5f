package dev.millrace.sql.type;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Layout;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** Translates between Calcite's literals and the engine's boxed values. */
public final class Literals {
  private static final long FIRST_DAY = -719_162;
  private static final long LAST_DAY = 2_932_896;
  private static final long SECONDS_PER_DAY = 86_400;

  private Literals() {}

  /** The value, boxed as its type's layout says. */
  public static @Nullable Object value(RexLiteral literal) {
    if (literal.isNull()) {
      return null;
    }
    DataType type = SqlTypes.of(literal.getType());
    Object value = literal.getValueAs(Comparable.class);
    return value == null ? null : value(value, type);
  }

  /** Boxes a value in the form that Calcite keeps inside literals and ranges. */
  public static Object value(Object value, DataType type) {
    if (value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof NlsString text) {
      return Bytes.of(text.getValue());
    } else if (value instanceof ByteString bytes) {
      return Bytes.of(bytes.getBytes());
    } else if (value instanceof DateString date) {
      return (long) date.getDaysSinceEpoch();
    } else if (value instanceof TimeString time) {
      return (long) time.getMillisOfDay();
    } else if (value instanceof TimestampString timestamp) {
      Instant instant =
          LocalDateTime.parse(timestamp.toString().replace(' ', 'T')).toInstant(ZoneOffset.UTC);
      return type.layout() == Layout.LONG ? (Object) instant.toEpochMilli() : instant;
    }
    Number number = (Number) value;
    return switch (type.kind()) {
      case FLOAT -> (double) number.floatValue();
      case DOUBLE -> number.doubleValue();
      case DECIMAL -> {
        BigDecimal scaled = ((BigDecimal) number).setScale(type.scale(), RoundingMode.HALF_UP);
        yield type.layout() == Layout.LONG ? (Object) scaled.unscaledValue().longValue() : scaled;
      }
      default -> number.longValue();
    };
  }

  /** A literal of exactly that type, or null if Calcite has none for the value. */
  public static @Nullable RexNode literal(
      RexBuilder builder, @Nullable Object value, RelDataType target) {
    if (value == null) {
      return target.isNullable() && !target.isStruct() ? builder.makeNullLiteral(target) : null;
    }
    DataType type = SqlTypes.of(target);
    Object held =
        switch (type.kind()) {
          case BOOLEAN -> (Long) value != 0;
          case TINYINT, SMALLINT, INT, BIGINT -> BigDecimal.valueOf((Long) value);
          case DECIMAL ->
              value instanceof Long unscaled ? BigDecimal.valueOf(unscaled, type.scale()) : value;
          case CHAR -> value.toString().length() == type.precision() ? value.toString() : null;
          case VARCHAR -> value.toString().length() <= type.precision() ? value.toString() : null;
          case DATE ->
              hasFourDigitYear((Long) value)
                  ? DateString.fromDaysSinceEpoch(((Long) value).intValue())
                  : null;
          case TIMESTAMP ->
              timestamp(
                  value instanceof Long millis ? Instant.ofEpochMilli(millis) : (Instant) value);
          default -> null;
        };
    return held == null ? null : builder.makeLiteral(held, target, true);
  }

  private static @Nullable TimestampString timestamp(Instant instant) {
    if (!hasFourDigitYear(Math.floorDiv(instant.getEpochSecond(), SECONDS_PER_DAY))) {
      return null;
    }
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    return new TimestampString(
            time.getYear(),
            time.getMonthValue(),
            time.getDayOfMonth(),
            time.getHour(),
            time.getMinute(),
            time.getSecond())
        .withNanos(time.getNano());
  }

  private static boolean hasFourDigitYear(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }
}
