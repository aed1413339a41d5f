package dev.millrace.connectors.testing;

import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.PrintStream;

/** A subtask whose clock stands still. */
public record FakeContext(int subtask, int parallelism, long claim, PrintStream standardOutput)
    implements SinkContext {
  public static final long NOW = 1_700_000_000_123L;

  public static FakeContext ofClaim(long claim) {
    return new FakeContext(0, 1, claim, System.out);
  }

  @Override
  public long now() {
    return NOW;
  }

  @Override
  public String lineage() {
    return "abc";
  }

  @Override
  public int sinkNumber() {
    return 0;
  }

  @Override
  public Storage storage() {
    return new MemoryStorage();
  }

  @Override
  public void requestCheckpoint() {}
}
