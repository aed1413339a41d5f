package dev.millrace.runtime.connector;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The enumerator of a source whose splits are known beforehand. It gives them once. */
public final class FixedSplits implements SplitEnumerator {
  private final List<Split> splits;
  private boolean given;

  /** {@code restored} is what {@link Source#createEnumerator} was handed. */
  public FixedSplits(List<Split> splits, byte @Nullable [] restored) {
    this.splits = splits;
    this.given = restored != null && restored.length > 0;
  }

  @Override
  public List<Split> discover() {
    List<Split> fresh = given ? List.of() : splits;
    given = true;
    return fresh;
  }

  @Override
  public @Nullable Duration discoveryInterval() {
    return null;
  }

  @Override
  public byte[] snapshot() {
    return new byte[given ? 1 : 0];
  }
}
