package dev.millrace.benchmarks.faults.job;

import java.util.stream.Stream;

/**
 * One input record.
 *
 * @param partner the id of the event that it joins, if that is near enough in time
 */
public record Event(long id, long key, long amount, long partner) {
  public static final long MILLIS_APART = 10;
  public static final long WINDOW_MILLIS = 5000;
  public static final long JOIN_MILLIS = 3000;

  /** Events with this key only move time on. */
  public static final long NO_KEY = -1;

  static Event parse(String line) {
    long[] fields = Stream.of(line.split(",")).mapToLong(Long::parseLong).toArray();
    return new Event(fields[0], fields[1], fields[2], fields[3]);
  }

  public long time() {
    return id * MILLIS_APART;
  }

  public String line() {
    return id + "," + key + "," + amount + "," + partner + "," + time();
  }
}
