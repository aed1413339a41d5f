package dev.millrace.connectors.testing;

import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.storage.Storage;
import java.io.PrintStream;

/** The only subtask of a sink that stages its output in the given storage. */
public record StagingContext(String lineage, Storage storage, Runnable checkpointRequests)
    implements SinkContext {
  @Override
  public int subtask() {
    return 0;
  }

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public long now() {
    return FakeContext.NOW;
  }

  @Override
  public PrintStream standardOutput() {
    return System.out;
  }

  @Override
  public long claim() {
    return 1;
  }

  @Override
  public int sinkNumber() {
    return 0;
  }

  @Override
  public void requestCheckpoint() {
    checkpointRequests.run();
  }
}
