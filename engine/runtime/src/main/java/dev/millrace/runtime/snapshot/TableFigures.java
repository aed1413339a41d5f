package dev.millrace.runtime.snapshot;

/**
 * What one table has in one file.
 *
 * @param entries not counting removals
 * @param earliest the lowest {@linkplain SortKeys#time time} of an entry or removal
 */
record TableFigures(long entries, long removals, long bytes, long earliest, long latest) {
  /** Estimates the share of it that is below a floor. */
  double shareBelow(long floor) {
    if (floor <= earliest || floor > latest) {
      return floor <= earliest ? 0 : 1;
    }
    return ((double) floor - (double) earliest) / ((double) latest - (double) earliest + 1);
  }
}
