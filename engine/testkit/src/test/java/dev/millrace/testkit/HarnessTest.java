package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.OpenContext;
import dev.millrace.api.functions.co.BroadcastProcessFunction;
import dev.millrace.api.functions.co.ProcessJoinFunction;
import dev.millrace.api.metrics.Counter;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.StateTtlConfig;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import dev.millrace.api.util.OutputTag;
import dev.millrace.api.windowing.assigners.EventTimeSessionWindows;
import dev.millrace.api.windowing.assigners.SlidingEventTimeWindows;
import dev.millrace.api.windowing.assigners.TumblingProcessingTimeWindows;
import dev.millrace.api.windowing.assigners.WindowAssigner;
import dev.millrace.api.windowing.windows.TimeWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

@SuppressWarnings("SameNameButDifferent")
class HarnessTest {
  private static final OutputTag<String> REPEATS = new OutputTag<>("repeats", Types.STRING);
  private static final MapStateDescriptor<String, String> NAMES =
      new MapStateDescriptor<>("names", Types.STRING, Types.STRING);

  @Test
  void stateTimersAndTimeToLiveFollowTheTestsClockThroughRescales() {
    try (var harness =
        Harness.of(
            Types.STRING, words -> words.keyBy(word -> word).process(new FirstSeen()), REPEATS)) {
      List.of("a", "b", "c", "a").forEach(word -> harness.process(word, 10));
      assertThat(harness.metric("words")).isEqualTo(4);
      harness.rescale(4);
      harness.process("b", 11);
      assertThat(harness.takeValues(REPEATS)).containsExactly("a", "b");
      harness.rescale(2);
      harness.watermark(14);
      assertThat(harness.take()).isEmpty();
      harness.watermark(15);
      assertThat(harness.take())
          .containsExactlyInAnyOrder(
              new Emitted<>("a", 15L), new Emitted<>("b", 15L), new Emitted<>("c", 15L));
      harness.setProcessingTime(1000);
      harness.process("a", 20);
      assertThat(harness.takeValues(REPEATS)).isEmpty();
    }
  }

  @Test
  void windowsOfEachKindSurviveASnapshotBetweenAnyTwoRecords() {
    List<WindowAssigner<Object, TimeWindow>> assigners =
        List.of(
            SlidingEventTimeWindows.of(Duration.ofMillis(20), Duration.ofMillis(5)),
            EventTimeSessionWindows.withGap(Duration.ofMillis(4)));
    for (var assigner : assigners) {
      List<List<Emitted<Long>>> results = new ArrayList<>();
      for (boolean disturbed : List.of(false, true)) {
        Random random = new Random(1);
        try (var harness =
            Harness.of(
                Types.LONG,
                numbers -> numbers.keyBy(number -> number % 3).window(assigner).sum(0))) {
          for (int time = 0; time < 200; time++) {
            harness.process((long) random.nextInt(100), time + random.nextInt(12));
            harness.watermark(time);
            if (disturbed) {
              harness.rescale(1 + time % 4);
            }
          }
          harness.watermark(Long.MAX_VALUE);
          results.add(harness.take());
          assertThat(harness.snapshot().keyed).as("the state that is left").isEmpty();
        }
      }
      assertThat(results.get(1))
          .hasSizeGreaterThan(20)
          .containsExactlyInAnyOrderElementsOf(results.get(0));
    }
  }

  @Test
  void processingTimeWindowsFireWhenTheClockIsSet() {
    try (var harness =
        Harness.of(
            Types.INT,
            numbers ->
                numbers
                    .windowAll(TumblingProcessingTimeWindows.of(Duration.ofSeconds(1)))
                    .sum(0))) {
      harness.process(1);
      harness.setProcessingTime(998);
      harness.process(2);
      assertThat(harness.takeValues()).isEmpty();
      harness.setProcessingTime(999);
      assertThat(harness.takeValues()).containsExactly(3);
    }
  }

  @Test
  void newSubtasksGetTheBroadcastState() {
    try (var harness =
        Harness.of(
            Types.INT,
            Types.STRING,
            (numbers, names) -> numbers.connect(names.broadcast(NAMES)).process(new Named()))) {
      harness.processSecond("x");
      harness.rescale(3);
      List.of(1, 2, 3).forEach(harness::process);
      assertThat(harness.takeValues()).containsExactly("x1", "x2", "x3");
    }
  }

  @Test
  void aSnapshotWithAnotherKeyIsRefused() {
    try (var old = Harness.of(Types.LONG, numbers -> numbers.keyBy(number -> number).sum(0));
        var edited =
            Harness.of(Types.LONG, numbers -> numbers.keyBy(number -> "" + number).sum(0))) {
      assertThatThrownBy(() -> edited.restore(old.snapshot(), 1))
          .hasMessageContaining("its key has changed");
    }
  }

  @Test
  void aWholeJobRunsAtTheTestsParallelism() throws Exception {
    List<String> printed =
        Jobs.run(
            3,
            () -> {
              var environment =
                  StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(1);
              environment.fromData(environment.getParallelism()).print("subtasks");
              environment.execute();
            });
    assertThat(printed).containsExactly("subtasks> 3");
  }

  private static final class FirstSeen extends KeyedProcessFunction<String, String, String> {
    private transient ValueState<Boolean> seen;
    private transient Counter words;

    @Override
    public void open(OpenContext context) {
      var descriptor = new ValueStateDescriptor<>("seen", Types.BOOLEAN);
      descriptor.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofSeconds(1)).build());
      seen = getRuntimeContext().getState(descriptor);
      words = getRuntimeContext().getMetricGroup().counter("words");
    }

    @Override
    public void processElement(String word, Context context, Collector<String> out)
        throws Exception {
      words.inc();
      if (seen.value() == null) {
        seen.update(true);
        context.timerService().registerEventTimeTimer(context.timestamp() + 5);
      } else {
        context.output(REPEATS, word);
      }
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<String> out) {
      out.collect(context.getCurrentKey());
    }
  }

  private static final class Named extends BroadcastProcessFunction<Integer, String, String> {
    @Override
    public void processElement(Integer number, ReadOnlyContext context, Collector<String> out)
        throws Exception {
      out.collect(context.getBroadcastState(NAMES).get("name") + number);
    }

    @Override
    public void processBroadcastElement(String name, Context context, Collector<String> out)
        throws Exception {
      context.getBroadcastState(NAMES).put("name", name);
    }
  }

  record Order(long id, String gone) {}

  record LaterOrder(String added, long id) {}

  record BrokenOrder(String id) {}

  private static <T> Harness<T, Long, String> join(Class<T> type, KeySelector<T, Long> id) {
    return Harness.of(
        TypeInformation.of(type),
        Types.LONG,
        (orders, payments) ->
            orders
                .keyBy(id, Types.LONG)
                .intervalJoin(payments.keyBy(payment -> payment))
                .between(Duration.ZERO, Duration.ofSeconds(5))
                .process(new Described<>(), Types.STRING)
                .uid("join"));
  }

  private static final class Described<T> extends ProcessJoinFunction<T, Long, String> {
    @Override
    public void processElement(T order, Long payment, Context context, Collector<String> out) {
      out.collect(order.toString());
    }
  }

  @Test
  void anIntervalJoinsRecordsGainAndLoseFields() {
    try (var old = join(Order.class, Order::id);
        var edited = join(LaterOrder.class, LaterOrder::id);
        var broken = join(BrokenOrder.class, order -> 0L)) {
      old.process(new Order(7, "a"), 0);
      old.process(new Order(8, "b"), 4000);
      assertThatThrownBy(() -> broken.restore(old.snapshot(), 1))
          .hasMessageContainingAll("its records have changed", "id");
      edited.restore(old.snapshot(), 3);
      edited.rescale(2);
      edited.processSecond(7L, 4500);
      edited.processSecond(8L, 4500);
      assertThat(edited.takeValues())
          .containsExactly("LaterOrder[added=null, id=7]", "LaterOrder[added=null, id=8]");
    }
  }
}
