package dev.millrace.runtime.state;

import org.jspecify.annotations.Nullable;

/**
 * One table for each slice of time, so that a window's state is read together and dropped at once.
 * A slice is named by a number, such as its end. It exists until it is dropped, but a restore may
 * lose one that is empty, or add one.
 */
public interface Slices<T> {
  /** Means that there is no such slice. */
  long NONE = Long.MAX_VALUE;

  T getOrCreate(long slice);

  @Nullable T get(long slice);

  /** The lowest slice at or after {@code from}, or {@link #NONE}. */
  long ceiling(long from);

  /** Drops every slice up to and including this one. */
  void dropThrough(long slice);
}
