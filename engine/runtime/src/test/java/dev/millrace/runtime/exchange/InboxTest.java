package dev.millrace.runtime.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InboxTest {
  private static final Signal BARRIER = new Barrier(7, false, true, false).toSignal();

  private long millis;
  private final Inbox inbox = new Inbox(() -> millis * 1_000_000);

  @Test
  void aChannelIsHeldFromItsBarrierUntilResumed() throws Exception {
    Inbox.Channel fast = inbox.addChannel(0);
    Inbox.Channel slow = inbox.addChannel(0);
    fast.put(BARRIER);
    fast.put(watermark(9));
    slow.put(watermark(1));
    assertThat(drain()).containsExactly(BARRIER, watermark(1));
    slow.put(BARRIER);
    assertThat(drain()).containsExactly(BARRIER);
    inbox.resume();
    assertThat(drain()).containsExactly(watermark(9));
  }

  @Test
  void onlyTheLastOfARunOfWatermarksWaits() throws Exception {
    Inbox.Channel channel = inbox.addChannel(0);
    List.of(watermark(1), watermark(2), Signal.IDLE, watermark(3)).forEach(channel::put);
    assertThat(drain()).containsExactly(watermark(2), Signal.IDLE, watermark(3));
  }

  @Test
  void aChannelThatIsBehindInEventTimeGoesFirstForTwentyMillisecondsAtMost() throws Exception {
    List<Object> order = orderOfTwoBusyChannels(20, 10);
    assertThat(order.subList(0, 5)).containsOnly("second");
    for (int from = 0; from < 100; from++) {
      assertThat(order.subList(from, from + 6)).filteredOn("first"::equals).hasSizeBetween(1, 2);
    }
    assertThat(order).hasSize(200);
  }

  @ParameterizedTest
  @CsvSource({"10, 10", "10, " + Long.MIN_VALUE, Long.MAX_VALUE + ", 10"})
  void channelsOfWhichNoneIsBehindTakeTurns(long first, long second) throws Exception {
    assertThat(orderOfTwoBusyChannels(first, second))
        .startsWith("first", "second", "first", "second");
  }

  private List<Object> orderOfTwoBusyChannels(long firstWatermark, long secondWatermark)
      throws InterruptedException {
    Inbox.Channel first = inbox.addChannel(0);
    Inbox.Channel second = inbox.addChannel(1);
    first.put(watermark(firstWatermark));
    second.put(watermark(secondWatermark));
    drain();
    for (int i = 0; i < 100; i++) {
      first.put("first");
      second.put("second");
    }
    return drain();
  }

  private static Signal watermark(long time) {
    return new Signal(Signal.Kind.WATERMARK, time);
  }

  private List<Object> drain() throws InterruptedException {
    List<Object> items = new ArrayList<>();
    for (var next = inbox.poll(0); next != null; next = inbox.poll(0)) {
      items.add(next.item());
      millis += 4;
    }
    return items;
  }
}
