package dev.millrace.api.metrics;

/** Registers a function's own metrics, which a worker serves in Prometheus's format. */
public interface MetricGroup {
  Counter counter(String name);

  default <C extends Counter> C counter(String name, C counter) {
    gauge(name, counter::getCount);
    return counter;
  }

  /** Shows its rate under the name, and its count under {@code name.count}. */
  default <M extends Meter> M meter(String name, M meter) {
    gauge(name, meter::getRate);
    addGroup(name).gauge("count", meter::getCount);
    return meter;
  }

  /** The gauge is read from another thread. A value that is no number is not shown. */
  <T, G extends Gauge<T>> G gauge(String name, G gauge);

  /** A group whose metrics have this name before their own. */
  MetricGroup addGroup(String name);

  MetricGroup addGroup(String key, String value);
}
