package dev.millrace.api.state;

/** A function that is told when its state is restored, and before it is captured. */
public interface CheckpointedFunction {
  /** Called before {@code open}. */
  void initializeState(FunctionInitializationContext context) throws Exception;

  void snapshotState(FunctionSnapshotContext context) throws Exception;
}
