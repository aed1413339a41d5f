package dev.millrace.operator.autoscale;

import dev.millrace.runtime.metrics.SubtaskFigures.Backlog;
import org.jspecify.annotations.Nullable;

/**
 * The input of some source subtasks during one measurement.
 *
 * @param read records a second
 * @param arriving records a second; the same as read where the backlog is unknown
 * @param backlog records at the end
 */
record Flow(double read, double arriving, double backlog) {
  static final Flow NONE = new Flow(0, 0, 0);

  /** Null if the subtask has been in one batch, or blocked, all the time. */
  static @Nullable Flow between(@Nullable Backlog before, @Nullable Backlog after) {
    if (before == null || after == null || after.time() <= before.time()) {
      return null;
    }
    double seconds = (double) (after.time() - before.time()) / 1e3;
    double read = (double) (after.read() - before.read()) / seconds;
    if (before.records() == null || after.records() == null) {
      return new Flow(read, read, 0);
    }
    double growth = (double) (after.records() - before.records()) / seconds;
    return new Flow(read, Math.max(0, read + growth), after.records());
  }

  Flow plus(Flow other) {
    return new Flow(read + other.read, arriving + other.arriving, backlog + other.backlog);
  }

  /** The rate that keeps up, and works the backlog off in so many seconds. */
  double wanted(double catchUpSeconds) {
    return arriving + backlog / catchUpSeconds;
  }

  /** How many times the present work that rate would take. */
  double factor(double catchUpSeconds) {
    return read > 0 ? wanted(catchUpSeconds) / read : 1;
  }
}
