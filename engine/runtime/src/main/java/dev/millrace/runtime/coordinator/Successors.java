package dev.millrace.runtime.coordinator;

/** The workers that prepare to take the job over, as far as they are in touch. */
public interface Successors {
  Successors NONE =
      new Successors() {
        @Override
        public void nudge() {}

        @Override
        public boolean haveFetched(long snapshot, int workers) {
          return false;
        }
      };

  /** Tells them that the log has a new entry. */
  void nudge();

  /** Whether so many are in touch, and each has its part of this snapshot or a later one. */
  boolean haveFetched(long snapshot, int workers);
}
