package dev.millrace.api.state;

import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map whose entries are stored one by one, so that it can be large. */
public interface MapState<K, V> extends State {
  @Nullable V get(K key) throws Exception;

  void put(K key, @Nullable V value) throws Exception;

  void putAll(Map<K, V> entries) throws Exception;

  void remove(K key) throws Exception;

  boolean contains(K key) throws Exception;

  Iterable<Map.Entry<K, V>> entries() throws Exception;

  Iterable<K> keys() throws Exception;

  Iterable<V> values() throws Exception;

  Iterator<Map.Entry<K, V>> iterator() throws Exception;

  boolean isEmpty() throws Exception;
}
