package dev.millrace.api.configuration;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads durations as Flink's options spell them. */
public final class DurationText {
  private static final Pattern FORM = Pattern.compile("(\\d{1,18})\\s*(\\p{L}*)");

  private DurationText() {}

  /** Empty if the text is no duration. A bare number counts milliseconds. */
  public static Optional<Duration> parse(String text) {
    Matcher matcher = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    try {
      Duration duration;
      if (matcher.matches()) {
        ChronoUnit unit = unit(matcher.group(2));
        if (unit == null) {
          return Optional.empty();
        }
        duration = Duration.of(Long.parseLong(matcher.group(1)), unit);
      } else {
        duration = Duration.parse(text.strip());
      }
      return duration.toMillis() < 0 ? Optional.empty() : Optional.of(duration);
    } catch (ArithmeticException | java.time.DateTimeException notADuration) {
      return Optional.empty();
    }
  }

  private static @Nullable ChronoUnit unit(String name) {
    return switch (name) {
      case "ns", "nano", "nanos", "nanosecond", "nanoseconds" -> ChronoUnit.NANOS;
      case "µs", "micro", "micros", "microsecond", "microseconds" -> ChronoUnit.MICROS;
      case "", "ms", "milli", "millis", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
      case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
      case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
      case "h", "hour", "hours" -> ChronoUnit.HOURS;
      case "d", "day", "days" -> ChronoUnit.DAYS;
      default -> null;
    };
  }
}
