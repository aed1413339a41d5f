package dev.millrace.connectors.parquet;

import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Flink stores a timestamp as the instant at which the JVM's clock shows it, on the calendar of
 * {@link Timestamp}, unless it is told to use UTC.
 */
final class Timestamps {
  static final long DAY_MILLIS = 86_400_000;
  static final int JULIAN_DAY_OF_1970 = 2_440_588;

  /** Before this, that calendar is the Julian one. */
  private static final long GREGORIAN_FROM = Instant.parse("1582-10-16T00:00:00Z").toEpochMilli();

  /** From this time on, a timestamp is stored as it is. */
  private final long unchangedFrom;

  Timestamps(boolean utc) {
    boolean clockIsUtc = ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC);
    unchangedFrom = utc ? Long.MIN_VALUE : clockIsUtc ? GREGORIAN_FROM : Long.MAX_VALUE;
  }

  long toStored(long millis) {
    return millis >= unchangedFrom
        ? millis
        : Timestamp.valueOf(LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC))
            .getTime();
  }

  long fromStored(long millis) {
    return millis >= unchangedFrom
        ? millis
        : new Timestamp(millis).toLocalDateTime().toInstant(ZoneOffset.UTC).toEpochMilli();
  }
}
