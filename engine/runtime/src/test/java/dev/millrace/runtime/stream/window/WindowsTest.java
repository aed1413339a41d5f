package dev.millrace.runtime.stream.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.configuration.Configuration;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.datastream.KeyedStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.Watermark;
import dev.millrace.api.eventtime.WatermarkGenerator;
import dev.millrace.api.eventtime.WatermarkOutput;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.functions.JoinFunction;
import dev.millrace.api.functions.co.ProcessJoinFunction;
import dev.millrace.api.functions.windowing.WindowFunction;
import dev.millrace.api.tuple.Tuple3;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import dev.millrace.api.util.OutputTag;
import dev.millrace.api.windowing.assigners.EventTimeSessionWindows;
import dev.millrace.api.windowing.assigners.SlidingEventTimeWindows;
import dev.millrace.api.windowing.assigners.TumblingEventTimeWindows;
import dev.millrace.api.windowing.evictors.CountEvictor;
import dev.millrace.api.windowing.triggers.ContinuousEventTimeTrigger;
import dev.millrace.api.windowing.triggers.CountTrigger;
import dev.millrace.api.windowing.windows.TimeWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WindowsTest {
  private static final int ALL = 100_000;

  private final StreamExecutionEnvironment environment =
      StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(3);

  @Test
  void slidingWindowsDoNotShareAChangeableRecord() throws Exception {
    long[] times = new Random(1).longs(500, -200, 200).toArray();
    TreeMap<Long, Long> counts = new TreeMap<>();
    for (long time : times) {
      LongStream.rangeClosed(time - 24, time)
          .filter(start -> Math.floorMod(start, 10) == 3)
          .forEach(start -> counts.merge(start, 1L, Long::sum));
    }
    assertThat(
            events(400, times)
                .window(SlidingEventTimeWindows.of(millis(25), millis(10), millis(3)))
                .sum(2)
                .executeAndCollect(ALL))
        .extracting(window -> window.f2)
        .containsExactlyElementsOf(counts.values());
  }

  @Test
  void windowsThatOutgrowTheMemoryFireOnceForEachKey() throws Exception {
    int keys = 30_000;
    Configuration little = new Configuration();
    little.setString("taskmanager.memory.managed.size", "1mb");
    assertThat(
            StreamExecutionEnvironment.getExecutionEnvironment(little)
                .setParallelism(2)
                .fromSequence(0, 4L * keys - 1)
                .map(n -> Tuple3.of("key " + n % keys, n / keys * 5, 1L))
                .returns(Types.TUPLE(Types.STRING, Types.LONG, Types.LONG))
                .assignTimestampsAndWatermarks(
                    WatermarkStrategy.<Tuple3<String, Long, Long>>noWatermarks()
                        .withTimestampAssigner((event, previous) -> event.f1))
                .keyBy(event -> event.f0)
                .window(TumblingEventTimeWindows.of(millis(10)))
                .sum(2)
                .map(window -> window.f0 + " " + window.f1 / 10 + " " + window.f2)
                .executeAndCollect(ALL)
                .stream()
                .sorted()
                .toList())
        .isEqualTo(
            LongStream.range(0, 2L * keys)
                .mapToObj(n -> "key " + n % keys + " " + n / keys + " 2")
                .sorted()
                .toList());
  }

  @Test
  void aLateRecordBridgesTwoSessions() throws Exception {
    assertThat(
            events(100, 0, 20, 50, 10)
                .window(EventTimeSessionWindows.withGap(millis(10)))
                .apply(new Listing())
                .executeAndCollect(ALL))
        .containsExactly("0-30 [0, 10, 20]", "50-60 [50]");
  }

  @Test
  void aTriggersCountAndAnEvictorFollowMergingSessions() throws Exception {
    assertThat(
            events(100, 0, 20, 10, 21, 22, 23)
                .window(EventTimeSessionWindows.withGap(millis(10)))
                .trigger(CountTrigger.of(3))
                .evictor(CountEvictor.of(1, true))
                .apply(new Listing())
                .executeAndCollect(ALL))
        .containsExactly("0-30 [0, 10, 20]", "0-33 [10, 21, 22, 23]");
  }

  @Test
  void allowedLatenessFiresAgainAndLaterRecordsGoAside() throws Exception {
    OutputTag<Tuple3<String, Long, Long>> late = new OutputTag<>("late") {};
    var windows =
        events(0, 1, 12, 2, 15, 3)
            .window(TumblingEventTimeWindows.of(millis(10)))
            .allowedLateness(millis(5))
            .sideOutputLateData(late)
            .apply(new Listing());
    DataStream<String> aside = windows.getSideOutput(late).map(event -> "late " + event.f1);
    assertThat(windows.union(aside).executeAndCollect(ALL))
        .containsExactlyInAnyOrder("0-10 [1]", "0-10 [1, 2]", "10-20 [12, 15]", "late 3");
  }

  @Test
  void aContinuousTriggerFiresEarly() throws Exception {
    assertThat(
            events(0, 1, 11, 25)
                .window(TumblingEventTimeWindows.of(millis(30)))
                .trigger(ContinuousEventTimeTrigger.of(millis(10)))
                .apply(new Listing())
                .executeAndCollect(ALL))
        .containsExactly("0-30 [1, 11]", "0-30 [1, 11, 25]", "0-30 [1, 11, 25]");
  }

  @Test
  void countWindowsSlide() throws Exception {
    assertThat(events(0, 1, 2, 3, 4, 5, 6).countWindow(3, 2).sum(1).executeAndCollect(ALL))
        .extracting(window -> window.f1)
        .containsExactly(3L, 9L, 15L);
  }

  @Test
  void aWindowJoinPairsWithinEachWindow() throws Exception {
    JoinFunction<Tuple3<String, Long, Long>, Tuple3<String, Long, Long>, String> pair =
        (left, right) -> left.f1 + "+" + right.f1;
    assertThat(
            events(0, 1, 2, 11, 21)
                .join(events(0, 3, 25))
                .where(event -> event.f0)
                .equalTo(event -> event.f0)
                .window(TumblingEventTimeWindows.of(millis(10)))
                .apply(pair)
                .executeAndCollect(ALL))
        .containsExactlyInAnyOrder("1+3", "2+3", "21+25");
  }

  @Test
  void anIntervalJoinFindsEveryPairWhileItDropsOldRecords() throws Exception {
    long[] left =
        new Random(2).longs(300, 0, 20_000).map(time -> time / 10 * 10).sorted().toArray();
    long[] right =
        new Random(3).longs(300, 0, 20_000).map(time -> time / 10 * 10).sorted().toArray();
    List<Long> gaps = new ArrayList<>();
    for (long first : left) {
      LongStream.of(right)
          .map(second -> second - first)
          .filter(gap -> gap >= -50 && gap < 200)
          .forEach(gaps::add);
    }
    assertThat(
            events(0, left)
                .intervalJoin(events(0, right))
                .between(millis(-50), millis(200))
                .upperBoundExclusive()
                .process(new Gap())
                .executeAndCollect(ALL))
        .containsExactlyInAnyOrderElementsOf(gaps);
  }

  @Test
  void recordsWithoutTimeFailWithTheMend() {
    assertThatThrownBy(
            () ->
                environment
                    .fromData(1)
                    .windowAll(TumblingEventTimeWindows.of(millis(10)))
                    .sum(0)
                    .executeAndCollect(ALL))
        .hasStackTraceContaining("assignTimestampsAndWatermarks");
  }

  /** One key's records, each its time and a count of 1, with a watermark after each. */
  private KeyedStream<Tuple3<String, Long, Long>, String> events(long delay, long... times) {
    return environment
        .fromData(LongStream.of(times).mapToObj(time -> Tuple3.of("key", time, 1L)).toList())
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Tuple3<String, Long, Long>>forGenerator(context -> new Behind(delay))
                .withTimestampAssigner((event, previous) -> event.f1))
        .keyBy(event -> event.f0);
  }

  private static Duration millis(long millis) {
    return Duration.ofMillis(millis);
  }

  private record Behind(long delay) implements WatermarkGenerator<Tuple3<String, Long, Long>> {
    @Override
    public void onEvent(Tuple3<String, Long, Long> event, long time, WatermarkOutput out) {
      out.emitWatermark(new Watermark(time - delay));
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput out) {}
  }

  private static final class Listing
      implements WindowFunction<Tuple3<String, Long, Long>, String, String, TimeWindow> {
    @Override
    public void apply(
        String key,
        TimeWindow window,
        Iterable<Tuple3<String, Long, Long>> events,
        Collector<String> out) {
      List<Long> times = new ArrayList<>();
      events.forEach(event -> times.add(event.f1));
      times.sort(null);
      out.collect(window.getStart() + "-" + window.getEnd() + " " + times);
    }
  }

  private static final class Gap
      extends ProcessJoinFunction<Tuple3<String, Long, Long>, Tuple3<String, Long, Long>, Long> {
    @Override
    public void processElement(
        Tuple3<String, Long, Long> left,
        Tuple3<String, Long, Long> right,
        Context context,
        Collector<Long> out) {
      out.collect(context.getRightTimestamp() - left.f1);
    }
  }
}
