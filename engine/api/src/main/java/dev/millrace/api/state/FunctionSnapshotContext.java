package dev.millrace.api.state;

/** Given to {@link CheckpointedFunction#snapshotState}. */
public interface FunctionSnapshotContext {
  long getCheckpointId();

  long getCheckpointTimestamp();
}
