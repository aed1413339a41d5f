package dev.millrace.sql.function.body;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The units and fields of time that functions name. */
public enum Unit {
  NANOSECOND(1, 0),
  MICROSECOND(1_000, 0),
  MILLISECOND(1_000_000, 0),
  SECOND(1_000_000_000L, 0),
  MINUTE(60_000_000_000L, 0),
  HOUR(3_600_000_000_000L, 0),
  DAY(86_400_000_000_000L, 0),
  WEEK(604_800_000_000_000L, 0),
  MONTH(0, 1),
  QUARTER(0, 3),
  YEAR(0, 12),
  DECADE(0, 120),
  CENTURY(0, 1_200),
  MILLENNIUM(0, 12_000),
  DOW(0, 0),
  ISODOW(0, 0),
  DOY(0, 0),
  ISOYEAR(0, 0),
  EPOCH(0, 0);

  private final long nanos;
  private final int months;

  Unit(long nanos, int months) {
    this.nanos = nanos;
    this.months = months;
  }

  public static @Nullable Unit named(String name) {
    String plain = name.toUpperCase(Locale.ROOT).replace("SQL_TSI_", "");
    return Arrays.stream(values()).filter(u -> u.name().equals(plain)).findFirst().orElse(null);
  }

  /** Its length if that is fixed, else 0. */
  public long nanos() {
    return nanos;
  }

  public long millis() {
    return nanos / 1_000_000;
  }

  /** Its length if that follows the calendar, else 0. */
  public int months() {
    return months;
  }

  /** Whether it is a length of time, and not only a field. */
  public boolean isLength() {
    return nanos > 0 || months > 0;
  }

  public boolean isWithinDay() {
    return nanos > 0 && nanos < DAY.nanos;
  }
}
