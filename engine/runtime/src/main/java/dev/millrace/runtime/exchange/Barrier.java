package dev.millrace.runtime.exchange;

/**
 * Cuts the streams of a job for one snapshot.
 *
 * @param stop whether processing ends here
 * @param withState whether to write keyed state, which is pointless if nothing can restore it
 */
public record Barrier(long snapshot, boolean stop, boolean withState) {
  public static Barrier of(Signal signal) {
    long packed = signal.value();
    return new Barrier(packed >> 2, (packed & 2) != 0, (packed & 1) != 0);
  }

  public Signal toSignal() {
    return new Signal(Signal.Kind.BARRIER, snapshot << 2 | (stop ? 2 : 0) | (withState ? 1 : 0));
  }
}
