package dev.millrace.api.functions;

/** Chooses the subtask for a key. */
@FunctionalInterface
public interface Partitioner<K> extends Function {
  int partition(K key, int subtasks);
}
