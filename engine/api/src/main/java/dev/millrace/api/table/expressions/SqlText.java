package dev.millrace.api.table.expressions;

import dev.millrace.api.RefusedException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells names and values in SQL, so that none of them is ever read as code. */
public final class SqlText {
  private static final Pattern PATH_PART = Pattern.compile("`((?:[^`]|``)++)`|([^.`\\s]+)");

  private SqlText() {}

  public static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static String names(Collection<String> names) {
    return names.stream().map(SqlText::name).collect(Collectors.joining(", "));
  }

  /** Quotes each part of a path such as {@code shop.orders}, unless it is quoted already. */
  public static String path(String path) {
    List<String> written = new ArrayList<>();
    List<String> parts = new ArrayList<>();
    for (Matcher part = PATH_PART.matcher(path); part.find(); ) {
      written.add(part.group());
      parts.add(part.group(2) == null ? part.group() : name(part.group()));
    }
    if (parts.isEmpty() || !String.join(".", written).equals(path.strip())) {
      throw new RefusedException(
          "'"
              + path
              + "' is not a path. Write name or database.name, with odd names in backticks.");
    }
    return String.join(".", parts);
  }

  public static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String literal(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof String || value instanceof Character) {
      return string(value.toString());
    } else if (value instanceof Boolean) {
      return value.toString();
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }
    return time(value);
  }

  private static String number(Number value) {
    if (value instanceof Integer) {
      return value.intValue() < 0 ? "(" + value + ")" : value.toString();
    }
    if (value instanceof BigDecimal decimal) {
      BigDecimal plain = decimal.setScale(Math.max(0, decimal.scale()));
      int digits = Math.max(plain.precision(), plain.scale());
      return "CAST("
          + plain.toPlainString()
          + " AS DECIMAL("
          + digits
          + ", "
          + plain.scale()
          + "))";
    }
    return switch (value.getClass().getName()) {
      case "java.lang.Byte" -> "CAST(" + value + " AS TINYINT)";
      case "java.lang.Short" -> "CAST(" + value + " AS SMALLINT)";
      case "java.lang.Long" -> "CAST(" + value + " AS BIGINT)";
      case "java.lang.Float" -> "CAST('" + value + "' AS FLOAT)";
      case "java.lang.Double" -> "CAST('" + value + "' AS DOUBLE)";
      default -> throw noLiteral(value);
    };
  }

  private static String time(Object value) {
    if (value instanceof LocalDate date) {
      return "DATE '" + date + "'";
    } else if (value instanceof LocalTime time) {
      return "TIME '" + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + "'";
    } else if (value instanceof LocalDateTime time) {
      return "TIMESTAMP '"
          + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ')
          + "'";
    } else if (value instanceof Instant instant
        && Instant.ofEpochMilli(instant.toEpochMilli()).equals(instant)) {
      return "TO_TIMESTAMP_LTZ(" + instant.toEpochMilli() + ", 3)";
    } else if (value instanceof Duration duration) {
      Duration size = duration.abs();
      return String.format(
          Locale.ROOT,
          "INTERVAL '%s%d %02d:%02d:%02d.%03d' DAY(6) TO SECOND(3)",
          duration.isNegative() ? "-" : "",
          size.toDays(),
          size.toHoursPart(),
          size.toMinutesPart(),
          size.toSecondsPart(),
          size.toMillisPart());
    } else if (value instanceof Period period && period.withDays(0).equals(period)) {
      long months = Math.abs(period.toTotalMonths());
      String sign = period.toTotalMonths() < 0 ? "-" : "";
      return "INTERVAL '" + sign + months / 12 + "-" + months % 12 + "' YEAR(4) TO MONTH";
    }
    throw noLiteral(value);
  }

  private static RefusedException noLiteral(Object value) {
    return new RefusedException(
        "The %s %.80s cannot be a literal. Give text, a number, a boolean, bytes, or a java.time value in whole milliseconds or months."
            .formatted(value.getClass().getSimpleName(), value));
  }
}
