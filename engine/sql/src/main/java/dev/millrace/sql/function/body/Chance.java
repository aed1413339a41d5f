package dev.millrace.sql.function.body;

import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Random values. An instance holds the sequence of one seeded call. */
public final class Chance implements Scratch {
  private @Nullable Random sequence;

  public static double fraction() {
    return ThreadLocalRandom.current().nextDouble();
  }

  /** A constant seed starts one sequence; a seed from a column starts one for each row. */
  public static double fraction(long seed, boolean constant, Chance chance) {
    return chance.seeded(seed, constant).nextDouble();
  }

  public static long below(long bound) {
    return ThreadLocalRandom.current().nextInt(checked(bound));
  }

  public static long below(long seed, long bound, boolean constant, Chance chance) {
    return chance.seeded(seed, constant).nextInt(checked(bound));
  }

  public static String uuid() {
    return UUID.randomUUID().toString();
  }

  private Random seeded(long seed, boolean constant) {
    if (sequence == null || !constant) {
      sequence = new Random(seed);
    }
    return sequence;
  }

  private static int checked(long bound) {
    if (bound <= 0 || bound > Integer.MAX_VALUE) {
      throw new ValueException("the bound must be a positive INT, not " + bound);
    }
    return (int) bound;
  }
}
