package dev.millrace.api.state;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map that every subtask holds, as the side that must not change it sees it. */
public interface ReadOnlyBroadcastState<K, V> extends State {
  @Nullable V get(K key) throws Exception;

  boolean contains(K key) throws Exception;

  Iterable<Map.Entry<K, V>> immutableEntries() throws Exception;
}
