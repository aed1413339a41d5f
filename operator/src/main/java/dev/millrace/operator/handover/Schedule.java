package dev.millrace.operator.handover;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cron expression, in UTC. The CRD's rule admits only what this reads. */
public final class Schedule {
  private static final Map<String, String> WORDS =
      Map.of(
          "@YEARLY", "0 0 1 1 *",
          "@ANNUALLY", "0 0 1 1 *",
          "@MONTHLY", "0 0 1 * *",
          "@WEEKLY", "0 0 * * 0",
          "@DAILY", "0 0 * * *",
          "@MIDNIGHT", "0 0 * * *",
          "@HOURLY", "0 * * * *");
  private static final List<String> MONTHS =
      List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");
  private static final List<String> WEEKDAYS =
      List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");

  private final BitSet minutes;
  private final BitSet hours;
  private final BitSet days;
  private final BitSet months;
  private final BitSet weekdays;

  /** As in cron, a date need match only one of the two day fields if both are restricted. */
  private final boolean eitherDay;

  public Schedule(String expression) {
    String text = expression.strip().toUpperCase(Locale.ROOT).replace('?', '*');
    String[] fields = WORDS.getOrDefault(text, text).split(" +", -1);
    minutes = field(fields[0], 0, 59, List.of());
    hours = field(fields[1], 0, 23, List.of());
    days = field(fields[2], 1, 31, List.of());
    months = field(fields[3], 1, 12, MONTHS);
    weekdays = field(fields[4], 0, 6, WEEKDAYS);
    eitherDay = !fields[2].startsWith("*") && !fields[4].startsWith("*");
  }

  /** The last time that it names after {@code after} and up to {@code now}; null if none. */
  public @Nullable Instant lastBetween(Instant after, Instant now) {
    LocalDateTime end = LocalDateTime.ofInstant(now, ZoneOffset.UTC);
    LocalDate firstDay = LocalDate.ofInstant(after, ZoneOffset.UTC);
    for (LocalDate day = end.toLocalDate(); !day.isBefore(firstDay); day = day.minusDays(1)) {
      int lastHour = matches(day) ? hours.previousSetBit(23) : -1;
      for (int hour = lastHour; hour >= 0; hour = hours.previousSetBit(hour - 1)) {
        for (int minute = minutes.previousSetBit(59);
            minute >= 0;
            minute = minutes.previousSetBit(minute - 1)) {
          Instant time = day.atTime(hour, minute).toInstant(ZoneOffset.UTC);
          if (!time.isAfter(now)) {
            return time.isAfter(after) ? time : null;
          }
        }
      }
    }
    return null;
  }

  private boolean matches(LocalDate date) {
    boolean day = days.get(date.getDayOfMonth());
    boolean weekday = weekdays.get(date.getDayOfWeek().getValue() % 7);
    return months.get(date.getMonthValue()) && (eitherDay ? day || weekday : day && weekday);
  }

  /** A range may wrap around, as 22-2 does for hours, and Sunday is both 0 and 7. */
  private static BitSet field(String text, int lowest, int highest, List<String> names) {
    BitSet values = new BitSet();
    int span = highest - lowest + 1;
    for (String part : text.split(",", -1)) {
      String[] stepped = part.split("/", -1);
      String[] ends = stepped[0].split("-", -1);
      boolean all = ends[0].equals("*");
      int first = all ? lowest : value(ends[0], lowest, names);
      int last = all || stepped.length > 1 ? Math.max(first, highest) : first;
      if (ends.length > 1) {
        last = value(ends[1], lowest, names);
      }
      int step = stepped.length > 1 ? Integer.parseInt(stepped[1]) : 1;
      for (int value = first; value <= (last < first ? last + span : last); value += step) {
        values.set(lowest + (value - lowest) % span);
      }
    }
    return values;
  }

  private static int value(String text, int lowest, List<String> names) {
    return names.contains(text) ? lowest + names.indexOf(text) : Integer.parseInt(text);
  }
}
