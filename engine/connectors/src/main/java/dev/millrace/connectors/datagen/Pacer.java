package dev.millrace.connectors.datagen;

/** Spreads a stripe's share of the rate evenly over time, in turn with the other stripes. */
final class Pacer {
  private static final double NANOS_PER_SECOND = 1e9;

  /** Rows closer together than this leave together, so that a fast source does not spin. */
  private static final long TICK_NANOS = 1_000_000;

  private final double nanosPerRow;

  /** How far ahead of {@link #lastTake} the next row is due; negative when rows are overdue. */
  private double lead;

  private long lastTake;
  private boolean caughtUp;

  Pacer(long rowsPerSecond, Stripe stripe, long now) {
    double nanosPerSourceRow = NANOS_PER_SECOND / (double) rowsPerSecond;
    nanosPerRow = nanosPerSourceRow * (double) stripe.stride();
    lead = nanosPerSourceRow * (double) (stripe.next() % stripe.stride());
    lastTake = now;
  }

  /** Takes up to so many of the rows that are due. After a stall it makes up one second at most. */
  long take(long most, long now) {
    long elapsed = now - lastTake;
    if (caughtUp && elapsed < TICK_NANOS) {
      return 0;
    }
    double ahead = Math.max(lead - (double) elapsed, -NANOS_PER_SECOND);
    if (ahead > 0) {
      return 0;
    }
    long rows = (long) Math.min((double) most, Math.floor(-ahead / nanosPerRow) + 1);
    lead = ahead + (double) rows * nanosPerRow;
    lastTake = now;
    caughtUp = lead > 0;
    return rows;
  }

  /** The rows that are due and not taken, of which a second's worth is kept at most. */
  long overdue(long now) {
    double behind = Math.min((double) (now - lastTake) - lead, NANOS_PER_SECOND);
    return (long) Math.max(0, behind / nanosPerRow);
  }

  long nanosUntilDue(long now) {
    long due = Math.max((long) Math.ceil(lead), caughtUp ? TICK_NANOS : 0);
    return Math.max(0, due - (now - lastTake));
  }
}
