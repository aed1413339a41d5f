package dev.millrace.runtime.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.checkpoint.SplitState;
import dev.millrace.runtime.connector.EventTime;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SplitMixerTest {
  private final Map<String, long[][]> batches = new HashMap<>();
  private final List<String> events = new ArrayList<>();
  private int open;
  private int mostOpen;

  private final EventTime byValue =
      read -> new EventTime.Timed(read, ((RowBatch) read).longs(0), ((RowBatch) read).longs(0));
  private final SplitMixer mixer =
      new SplitMixer(
          new Node.Read("Source", 0, null, null, () -> byValue, 0),
          this::open,
          batch -> events.add(Arrays.toString(((RowBatch) batch).longs(0))),
          watermark -> events.add("watermark " + watermark));

  @Test
  void anUnreadSplitHoldsTheWatermarkAndAFinishedOneDoesNot() throws IOException {
    add("late", new long[] {9000}, new long[] {9500});
    add("early", new long[] {1000}, new long[] {2000});
    List<Long> watermarks = new ArrayList<>();
    while (mixer.poll()) {
      watermarks.add(mixer.progress().watermark());
    }
    assertThat(events).containsExactly("[9000]", "[1000]", "[2000]", "[9500]");
    assertThat(watermarks).containsExactly(Long.MIN_VALUE, 1000L, 9000L, 9500L);
  }

  @Test
  void aRecordBehindTheWatermarkComesAfterIt() throws IOException {
    add("only", new long[] {1000, 5000, 2000, 6000});
    mixer.poll();
    assertThat(events).containsExactly("[1000, 5000]", "watermark 5000", "[2000, 6000]");
  }

  @Test
  void manySplitsAreReadWholeWithFewOpen() throws IOException {
    for (long i = 0; i < 200; i++) {
      add("split" + i, new long[] {i}, new long[] {1000 + i}, new long[] {2000 + i});
    }
    while (!mixer.isEmpty()) {
      mixer.poll();
    }
    assertThat(events).hasSize(600).doesNotHaveDuplicates();
    assertThat(mostOpen).isLessThanOrEqualTo(32);
    assertThat(open).isZero();
  }

  private void add(String id, long[]... content) {
    batches.put(id, content);
    mixer.add(List.of(new SplitState(new Split(id, new byte[1]), Long.MIN_VALUE)), Long.MIN_VALUE);
  }

  private SplitReader open(Split split) {
    mostOpen = Math.max(mostOpen, ++open);
    long[][] content = batches.get(split.id());
    return new SplitReader() {
      byte next = split.position()[0];

      @Override
      public Batch poll() {
        long[] values = content[next++];
        return new RowBatch(new Vector[] {new LongVector(values, null)}, null, values.length);
      }

      @Override
      public boolean isFinished() {
        return next == content.length;
      }

      @Override
      public byte[] position() {
        return new byte[] {next};
      }

      @Override
      public void close() {
        open--;
      }
    };
  }
}
