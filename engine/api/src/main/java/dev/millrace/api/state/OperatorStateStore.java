package dev.millrace.api.state;

/** Gives a function the states that belong to its subtask and not to a key. */
public interface OperatorStateStore {
  /** On a rescale, the elements of all subtasks are dealt evenly to the new ones. */
  <T> ListState<T> getListState(ListStateDescriptor<T> descriptor) throws Exception;

  /** On any restore, each subtask gets the elements of all. */
  <T> ListState<T> getUnionListState(ListStateDescriptor<T> descriptor) throws Exception;

  /** All subtasks are meant to hold the same entries; a new one gets those of an old one. */
  <K, V> BroadcastState<K, V> getBroadcastState(MapStateDescriptor<K, V> descriptor)
      throws Exception;
}
