package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.functions.AggregateFunction;
import dev.millrace.api.functions.windowing.WindowFunction;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import dev.millrace.api.windowing.assigners.SlidingEventTimeWindows;
import dev.millrace.api.windowing.assigners.TumblingEventTimeWindows;
import dev.millrace.api.windowing.triggers.EventTimeTrigger;
import dev.millrace.api.windowing.triggers.PurgingTrigger;
import dev.millrace.api.windowing.windows.TimeWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Sliding windows fire once each, with or without timers, and when an upgrade changes that. */
class FixedWindowsModelTest {
  private static final int SIZE = 30;
  private static final int SLIDE = 10;
  private static final int LATENESS = 7;

  private enum Program {
    PLAIN,
    LATE,
    PURGING
  }

  private record Pane(int key, long end) {}

  private final Map<Pane, Integer> open = new HashMap<>();
  private final List<String> expected = new ArrayList<>();
  private final Random random = new Random(1);
  private long watermark = Long.MIN_VALUE;
  private long now;
  private int keys = 5;
  private int recordsPerRound = 4;
  private int rounds = 60;
  private boolean folded;

  @Test
  void throughRescales() {
    check(Program.PLAIN, Program.PLAIN, Program.PLAIN);
  }

  @Test
  void whenLatenessIsAddedAndTakenAway() {
    check(Program.PLAIN, Program.LATE, Program.PLAIN, Program.LATE, Program.PLAIN);
  }

  @Test
  void whenTheTriggerIsReplaced() {
    folded = true;
    check(Program.PLAIN, Program.PURGING, Program.PLAIN);
  }

  @Test
  void withListsOfSeveralRuns() {
    keys = 2;
    recordsPerRound = 200;
    check(Program.PLAIN, Program.PLAIN);
  }

  @Test
  void withMoreLargeAccumulatorsThanAreHeld() {
    folded = true;
    keys = 4000;
    recordsPerRound = 1000;
    rounds = 15;
    check(Program.PLAIN, Program.PLAIN);
  }

  @Test
  void whatAFunctionRemovesStaysRemoved() {
    try (var harness =
        Harness.of(
            Types.INT,
            records ->
                records
                    .keyBy(key -> key)
                    .window(TumblingEventTimeWindows.of(Duration.ofMillis(SIZE)))
                    .apply(new Empties()))) {
      List.of(1, 1, 2).forEach(key -> harness.process(key, 0));
      harness.watermark(SIZE);
      assertThat(harness.takeValues()).containsExactly(false, false);
    }
  }

  @Test
  void theLastOfAllTimesHasAWindow() {
    try (var harness =
        Harness.of(
            Types.INT,
            records ->
                records
                    .keyBy(key -> key)
                    .window(TumblingEventTimeWindows.of(Duration.ofSeconds(1)))
                    .reduce(Integer::sum))) {
      harness.process(3, Long.MAX_VALUE);
      harness.watermark(Long.MAX_VALUE);
      assertThat(harness.takeValues()).containsExactly(3);
    }
  }

  private void check(Program... programs) {
    Snapshot snapshot = null;
    for (int i = 0; i < programs.length; i++) {
      try (var harness = harness(programs[i])) {
        if (snapshot != null) {
          harness.restore(snapshot, 1 + random.nextInt(3));
        }
        int lateness = programs[i] == Program.LATE ? LATENESS : 0;
        for (int round = 0; round < rounds; round++) {
          for (int record = 0; record < recordsPerRound; record++) {
            add(harness, lateness);
          }
          advance(harness, 1 + random.nextInt(5), lateness);
        }
        if (i == programs.length - 1) {
          advance(harness, 10 * SIZE, lateness);
          assertThat(open).isEmpty();
        }
        snapshot = harness.snapshot();
      }
    }
  }

  private Harness<Integer, Void, String> harness(Program program) {
    return Harness.of(
        Types.INT,
        records -> {
          var windows =
              records
                  .keyBy(key -> key)
                  .window(
                      SlidingEventTimeWindows.of(Duration.ofMillis(SIZE), Duration.ofMillis(SLIDE)))
                  .allowedLateness(Duration.ofMillis(program == Program.LATE ? LATENESS : 0));
          if (program == Program.PURGING) {
            windows = windows.trigger(PurgingTrigger.of(EventTimeTrigger.create()));
          }
          return folded
              ? windows.aggregate(new Counts(), new Describes(true))
              : windows.apply(new Describes(false));
        });
  }

  private void add(Harness<Integer, Void, String> harness, int lateness) {
    int key = random.nextInt(keys);
    long time = now - 20 + random.nextInt(40);
    harness.process(key, time);
    for (long end = Math.floorDiv(time, SLIDE) * SLIDE + SIZE; end > time; end -= SLIDE) {
      if (end - 1 + lateness > watermark) {
        int count = open.merge(new Pane(key, end), 1, Integer::sum);
        if (end - 1 <= watermark) {
          expected.add(new Pane(key, end) + " " + count);
        }
      }
    }
  }

  private void advance(Harness<Integer, Void, String> harness, int step, int lateness) {
    now += step;
    harness.watermark(now);
    open.forEach(
        (pane, count) -> {
          if (pane.end - 1 > watermark && pane.end - 1 <= now) {
            expected.add(pane + " " + count);
          }
        });
    open.keySet().removeIf(pane -> pane.end - 1 + lateness <= now);
    watermark = now;
    assertThat(harness.takeValues().stream().sorted().toList())
        .isEqualTo(expected.stream().sorted().toList());
    expected.clear();
  }

  /** Counts in an accumulator that is too large to be written back for each record. */
  private static final class Counts implements AggregateFunction<Integer, int[], Integer> {
    @Override
    public int[] createAccumulator() {
      return new int[150];
    }

    @Override
    public int[] add(Integer key, int[] count) {
      count[0]++;
      return count;
    }

    @Override
    public int[] merge(int[] first, int[] second) {
      throw new AssertionError("Sliding windows do not merge");
    }

    @Override
    public Integer getResult(int[] count) {
      return count[0];
    }
  }

  /** Tells whether any record is left after it has removed them all. */
  private static final class Empties
      implements WindowFunction<Integer, Boolean, Integer, TimeWindow> {
    @Override
    public void apply(
        Integer key, TimeWindow window, Iterable<Integer> values, Collector<Boolean> out) {
      for (Iterator<Integer> each = values.iterator(); each.hasNext(); each.remove()) {
        assertThat(each.next()).isEqualTo(key);
      }
      out.collect(values.iterator().hasNext());
    }
  }

  private record Describes(boolean folded)
      implements WindowFunction<Integer, String, Integer, TimeWindow> {
    @Override
    public void apply(
        Integer key, TimeWindow window, Iterable<Integer> values, Collector<String> out) {
      int count = 0;
      for (int value : values) {
        count += folded ? value : value == key ? 1 : 0;
      }
      out.collect(new Pane(key, window.getEnd()) + " " + count);
    }
  }
}
