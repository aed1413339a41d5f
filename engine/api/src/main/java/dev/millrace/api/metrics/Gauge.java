package dev.millrace.api.metrics;

/** A figure that is worked out when it is asked for. */
@FunctionalInterface
public interface Gauge<T> {
  T getValue();
}
