package dev.millrace.benchmarks.differential;

import java.util.List;
import java.util.Random;

/** Seeded choices. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    // Neighbouring seeds would otherwise begin with the same choices.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  int between(int lowest, int highest) {
    return lowest + random.nextInt(highest - lowest + 1);
  }

  boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }
}
