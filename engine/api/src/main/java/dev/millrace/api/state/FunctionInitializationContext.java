package dev.millrace.api.state;

/** Given to {@link CheckpointedFunction#initializeState}. */
public interface FunctionInitializationContext {
  boolean isRestored();

  OperatorStateStore getOperatorStateStore();

  /** Only on a keyed stream. */
  KeyedStateStore getKeyedStateStore();
}
