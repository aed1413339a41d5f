package dev.millrace.api.metrics;

/** Registers a function's own metrics, which a worker serves in Prometheus's format. */
public interface MetricGroup {
  Counter counter(String name);

  /** The gauge is read from another thread. A value that is no number is not shown. */
  <T, G extends Gauge<T>> G gauge(String name, G gauge);

  /** A group whose metrics have this name before their own. */
  MetricGroup addGroup(String name);

  MetricGroup addGroup(String key, String value);
}
