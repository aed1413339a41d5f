package dev.millrace.runtime.stream.io;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each subtask a range, and cuts what is left anew if there are more subtasks later. */
final class RangeEnumerator implements SplitEnumerator {
  private final Range whole;
  private final int parallelism;

  /** Numbers the splits, so that no id is used twice. */
  private long issued;

  RangeEnumerator(Range whole, int parallelism, byte @Nullable [] restored) {
    this.whole = whole;
    this.parallelism = parallelism;
    this.issued = restored == null ? 0 : ByteReader.of(restored).readVarLong();
  }

  @Override
  public List<Split> discover() {
    return issued > 0 ? List.of() : whole.cut(parallelism).stream().map(this::issue).toList();
  }

  /** In rising order, so that a subtask with several ranges never goes back. */
  @Override
  public List<Split> resume(List<Split> unfinished) {
    List<Split> splits = new ArrayList<>();
    for (int i = 0; i < unfinished.size(); i++) {
      int parts = Math.max(1, (parallelism + i) / unfinished.size());
      Split old = unfinished.get(i);
      if (parts == 1) {
        splits.add(old);
      } else {
        Range.of(old).cut(parts).forEach(range -> splits.add(issue(range)));
      }
    }
    splits.sort(Comparator.comparingLong(split -> Range.of(split).next()));
    return splits;
  }

  private Split issue(Range range) {
    return new Split("range-" + issued++, range.encode());
  }

  @Override
  public @Nullable Duration discoveryInterval() {
    return null;
  }

  @Override
  public byte[] snapshot() {
    ByteWriter out = new ByteWriter();
    out.writeVarLong(issued);
    return out.toArray();
  }
}
