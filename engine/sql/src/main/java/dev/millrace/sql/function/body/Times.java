package dev.millrace.sql.function.body;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import org.jspecify.annotations.Nullable;

/**
 * Calendar arithmetic. A time is a wall-clock time counted as if in UTC, unless a zone is given.
 */
public final class Times {
  public static final long DAY = 86_400_000;

  private static final long FIRST_SECOND = -62_167_219_200L;
  private static final long LAST_SECOND = 253_402_300_799L;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private Times() {}

  public static Instant toInstant(long millis) {
    return Instant.ofEpochMilli(millis);
  }

  public static long toMillis(Instant time) {
    return time.toEpochMilli();
  }

  public static long nanoOfSecond(Instant time) {
    return time.getLong(ChronoField.NANO_OF_SECOND);
  }

  public static long day(long millis) {
    return Math.floorDiv(millis, DAY);
  }

  public static long timeOfDay(long millis) {
    return Math.floorMod(millis, DAY);
  }

  public static long floor(long value, long step) {
    return value - Math.floorMod(value, step);
  }

  public static Instant truncate(Instant time, long precision) {
    return time.minusNanos(nanoOfSecond(time) % Decimals.power(9 - (int) precision));
  }

  public static long toLocal(long epochMillis, ZoneId zone) {
    return epochMillis
        + 1000L * zone.getRules().getOffset(toInstant(epochMillis)).getTotalSeconds();
  }

  public static Instant toLocal(Instant time, ZoneId zone) {
    return time.plusSeconds(zone.getRules().getOffset(time).getTotalSeconds());
  }

  public static long fromLocal(long millis, ZoneId zone) {
    return fromLocal(toInstant(millis), zone).toEpochMilli();
  }

  /** A time in a gap moves forward, and one that occurs twice is the earlier. */
  public static Instant fromLocal(Instant time, ZoneId zone) {
    return LocalDateTime.ofInstant(time, ZoneOffset.UTC).atZone(zone).toInstant();
  }

  public static long plusMonths(long millis, long months) {
    return date(millis).plusMonths(months).toEpochDay() * DAY + timeOfDay(millis);
  }

  public static Instant plusMonths(Instant time, long months) {
    long millis = time.toEpochMilli();
    return time.plusMillis(plusMonths(millis, months) - millis);
  }

  public static Instant plus(Instant time, long count, Unit unit) {
    return time.plus(Duration.ofNanos(unit.nanos()).multipliedBy(count));
  }

  public static long between(Instant from, Instant to, Unit unit) {
    return Duration.between(from, to).dividedBy(Duration.ofNanos(unit.nanos()));
  }

  /** How many months can be added to the earlier time without passing the later. */
  public static long monthsBetween(long from, long to) {
    if (to < from) {
      return -monthsBetween(/* from= */ to, /* to= */ from);
    }
    long months = monthNumber(date(to)) - monthNumber(date(from));
    return plusMonths(from, months) > to ? months - 1 : months;
  }

  public static long field(long millis, Unit unit) {
    return switch (unit) {
      case NANOSECOND -> Math.floorMod(millis, 1000L) * NANOS_PER_MILLI;
      case MICROSECOND -> Math.floorMod(millis, 1000L) * 1000;
      case MILLISECOND -> Math.floorMod(millis, 1000L);
      case SECOND -> timeOfDay(millis) / 1000 % 60;
      case MINUTE -> timeOfDay(millis) / 60_000 % 60;
      case HOUR -> timeOfDay(millis) / 3_600_000;
      case EPOCH -> Math.floorDiv(millis, 1000L);
      default -> dateField(date(millis), unit);
    };
  }

  private static int dateField(LocalDate date, Unit unit) {
    return switch (unit) {
      case DAY -> date.getDayOfMonth();
      case DOW -> date.getDayOfWeek().getValue() % 7 + 1;
      case ISODOW -> date.getDayOfWeek().getValue();
      case DOY -> date.getDayOfYear();
      case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case ISOYEAR -> date.get(IsoFields.WEEK_BASED_YEAR);
      case MONTH -> date.getMonthValue();
      case QUARTER -> (date.getMonthValue() + 2) / 3;
      case DECADE -> date.getYear() / 10;
      case CENTURY -> (date.getYear() + 99) / 100;
      case MILLENNIUM -> (date.getYear() + 999) / 1000;
      default -> date.getYear();
    };
  }

  public static long durationField(long millis, Unit unit) {
    return switch (unit) {
      case DAY -> millis / DAY;
      case EPOCH -> millis / 1000;
      default -> Long.signum(millis) * field(Math.abs(millis), unit);
    };
  }

  public static long monthsField(long months, Unit unit) {
    return switch (unit) {
      case MONTH -> months % 12;
      case QUARTER -> (months % 12 - 1) / 3 + 1;
      default -> months / unit.months();
    };
  }

  /** Weeks start on Sunday, and centuries in years that end with 01. */
  public static long startOf(long millis, Unit unit) {
    if (unit == Unit.WEEK) {
      return floor(millis + 4 * DAY, unit.millis()) - 4 * DAY;
    } else if (unit.months() == 0) {
      return floor(millis, Math.max(1, unit.millis()));
    }
    int shift = unit.months() >= Unit.CENTURY.months() ? 12 : 0;
    long month = floor(monthNumber(date(millis)) - shift, unit.months()) + shift;
    return LocalDate.of(0, 1, 1).plusMonths(month).toEpochDay() * DAY;
  }

  /** For units of over a day only the date counts, as in Flink. */
  public static long endOf(long millis, Unit unit) {
    long start = startOf(millis, unit);
    boolean byDate = unit == Unit.WEEK || unit.months() > 0;
    if (start == (byDate ? floor(millis, DAY) : millis)) {
      return start;
    }
    return unit.months() > 0 ? plusMonths(start, unit.months()) : start + unit.millis();
  }

  /** Rounds on the zone's clock. Within the hour that occurs twice, it stays in the same one. */
  public static long round(long epochMillis, Unit unit, boolean up, ZoneId zone) {
    long local = toLocal(epochMillis, zone);
    long rounded = up ? endOf(local, unit) : startOf(local, unit);
    return unit.isWithinDay() ? epochMillis + rounded - local : fromLocal(rounded, zone);
  }

  /** The instant so many units after 1970, each ten to the minus precision of a second. */
  public static @Nullable Instant fromEpoch(long count, long precision) {
    long perSecond = Decimals.power(checked(precision));
    long seconds = Math.floorDiv(count, perSecond);
    long nanos = Math.floorMod(count, perSecond) * Decimals.power(9 - (int) precision);
    return seconds < FIRST_SECOND || seconds > LAST_SECOND
        ? null
        : Instant.ofEpochSecond(seconds, nanos);
  }

  public static @Nullable Instant fromEpoch(double count, long precision) {
    int kept = Math.max(3, checked(precision));
    double scaled = Math.floor(count * Decimals.power(kept - (int) precision));
    return Math.abs(scaled) < 0x1p63 ? fromEpoch((long) scaled, kept) : null;
  }

  private static int checked(long precision) {
    if (precision < 0 || precision > 9) {
      throw new ValueException("the precision must be from 0 to 9, not " + precision);
    }
    return (int) precision;
  }

  private static LocalDate date(long millis) {
    return LocalDate.ofEpochDay(day(millis));
  }

  private static long monthNumber(LocalDate date) {
    return 12L * date.getYear() + date.getMonthValue() - 1;
  }
}
