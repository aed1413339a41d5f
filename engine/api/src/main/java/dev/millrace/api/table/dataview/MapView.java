package dev.millrace.api.table.dataview;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map in an aggregate function's accumulator. It is stored whole, with the accumulator. */
public class MapView<K, V> {
  private Map<K, V> map = new HashMap<>();

  public Map<K, V> getMap() {
    return map;
  }

  public void setMap(Map<K, V> map) {
    this.map = map;
  }

  public @Nullable V get(K key) throws Exception {
    return map.get(key);
  }

  public void put(K key, V value) throws Exception {
    map.put(key, value);
  }

  public void putAll(Map<K, V> entries) throws Exception {
    map.putAll(entries);
  }

  public void remove(K key) throws Exception {
    map.remove(key);
  }

  public boolean contains(K key) throws Exception {
    return map.containsKey(key);
  }

  public Iterable<Map.Entry<K, V>> entries() throws Exception {
    return map.entrySet();
  }

  public Iterable<K> keys() throws Exception {
    return map.keySet();
  }

  public Iterable<V> values() throws Exception {
    return map.values();
  }

  public Iterator<Map.Entry<K, V>> iterator() throws Exception {
    return map.entrySet().iterator();
  }

  public boolean isEmpty() throws Exception {
    return map.isEmpty();
  }

  public void clear() {
    map.clear();
  }
}
