package dev.millrace.runtime.exchange;

/**
 * Cuts the streams of a job for one snapshot.
 *
 * @param stop whether processing ends here
 * @param withState whether to write keyed state, which is pointless if nothing can restore it
 * @param quiet whether new owners wait for these files, so that they must hold only changes
 */
public record Barrier(long snapshot, boolean stop, boolean withState, boolean quiet) {
  public static Barrier of(Signal signal) {
    long packed = signal.value();
    return new Barrier(packed >> 3, (packed & 4) != 0, (packed & 2) != 0, (packed & 1) != 0);
  }

  public Signal toSignal() {
    long flags = (stop ? 4 : 0) | (withState ? 2 : 0) | (quiet ? 1 : 0);
    return new Signal(Signal.Kind.BARRIER, snapshot << 3 | flags);
  }
}
