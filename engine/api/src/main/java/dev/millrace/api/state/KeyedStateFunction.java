package dev.millrace.api.state;

/** Is called for each key that has a state. */
@FunctionalInterface
public interface KeyedStateFunction<K, S extends State> {
  void process(K key, S state) throws Exception;
}
