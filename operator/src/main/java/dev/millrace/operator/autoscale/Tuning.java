package dev.millrace.operator.autoscale;

import java.time.Duration;

/** The autoscaler's spans of time, all multiples of the window for which an overload must last. */
public record Tuning(Duration window) {
  public static final Tuning DEFAULT = new Tuning(Duration.ofSeconds(30));

  static final int MOST_REVERSALS = 3;

  /** One measurement. Two in a row make an overload, so the second sees all of a sudden rise. */
  long intervalMillis() {
    return window.toMillis() / 2;
  }

  /** In which a backlog should be worked off. */
  double catchUpSeconds() {
    return 10 * window.toMillis() / 1e3;
  }

  /** For which the load must stay low. */
  long shrinkMillis(int reversals) {
    return window.toMillis() << (2 * (1 + Math.min(reversals, MOST_REVERSALS)));
  }

  /** Within which an overload is blamed on the growth before it. */
  Duration trial() {
    return window.multipliedBy(20);
  }

  /** For which a ceiling holds, and within which growing counts as undoing a shrink. */
  Duration memory() {
    return window.multipliedBy(120);
  }
}
