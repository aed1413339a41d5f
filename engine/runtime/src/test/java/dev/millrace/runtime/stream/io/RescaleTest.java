package dev.millrace.runtime.stream.io;

import static dev.millrace.runtime.stream.io.Stages.COUNT;
import static dev.millrace.runtime.stream.io.Stages.SPLITS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.datastream.AsyncDataStream;
import dev.millrace.api.functions.AggregateFunction;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.ProcessFunction;
import dev.millrace.api.functions.RuntimeContext;
import dev.millrace.api.functions.async.AsyncFunction;
import dev.millrace.api.functions.co.BroadcastProcessFunction;
import dev.millrace.api.state.AggregatingState;
import dev.millrace.api.state.AggregatingStateDescriptor;
import dev.millrace.api.state.BroadcastState;
import dev.millrace.api.state.CheckpointedFunction;
import dev.millrace.api.state.FunctionInitializationContext;
import dev.millrace.api.state.FunctionSnapshotContext;
import dev.millrace.api.state.ListState;
import dev.millrace.api.state.ListStateDescriptor;
import dev.millrace.api.state.MapState;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.OperatorStateStore;
import dev.millrace.api.state.ReducingState;
import dev.millrace.api.state.ReducingStateDescriptor;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("SameNameButDifferent") // Each kind of function has its own Context.
class RescaleTest {
  public enum Finger {
    THUMB,
    INDEX,
    MIDDLE,
    RING,
    LITTLE
  }

  public record Place(String name, Finger finger) {}

  private static Finger finger(long number) {
    return Finger.values()[(int) (number % SPLITS)];
  }

  @Test
  void keyedStateAndTimersWithEnumKeys() {
    assertKeyedStateIsExact(RescaleTest::finger, TypeInformation.of(Finger.class));
  }

  @Test
  void keyedStateAndTimersWithRecordKeys() {
    assertKeyedStateIsExact(n -> new Place("hand", finger(n)), TypeInformation.of(Place.class));
  }

  @Test
  void keyedStateAndTimersWithArrayKeys() {
    assertKeyedStateIsExact(n -> new long[] {1, n % SPLITS}, TypeInformation.of(long[].class));
  }

  private static <K> void assertKeyedStateIsExact(
      KeySelector<Long, K> key, TypeInformation<K> type) {
    List<String> expected = new ArrayList<>();
    for (long n = 0; n < COUNT; n++) {
      List<Long> all =
          LongStream.iterate(n % SPLITS, i -> i + SPLITS).limit(n / SPLITS + 1).boxed().toList();
      long sum = all.stream().mapToLong(Long::longValue).sum();
      expected.add(List.of(n, all.size(), all, all.size(), sum, all.size()).toString());
      expected.add("timer " + (n + 250));
    }
    assertThat(
            Stages.run(numbers -> numbers.keyBy(key, type).process(new EveryKind<>(), Types.STRING))
                .stream()
                .sorted())
        .containsExactlyElementsOf(expected.stream().sorted().toList());
  }

  private static final class Count implements AggregateFunction<Long, Long, Long> {
    @Override
    public Long createAccumulator() {
      return 0L;
    }

    @Override
    public Long add(Long value, Long count) {
      return count + 1;
    }

    @Override
    public Long getResult(Long count) {
      return count;
    }

    @Override
    public Long merge(Long first, Long second) {
      return first + second;
    }
  }

  private static final class EveryKind<K> extends KeyedProcessFunction<K, Long, String> {
    @Override
    public void processElement(Long n, Context context, Collector<String> out) throws Exception {
      RuntimeContext states = getRuntimeContext();
      ValueState<Long> value = states.getState(new ValueStateDescriptor<>("value", Types.LONG));
      ListState<Long> list = states.getListState(new ListStateDescriptor<>("list", Types.LONG));
      MapState<Long, Long> map =
          states.getMapState(new MapStateDescriptor<>("map", Types.LONG, Types.LONG));
      ReducingState<Long> sum =
          states.getReducingState(new ReducingStateDescriptor<>("sum", Long::sum, Types.LONG));
      AggregatingState<Long, Long> count =
          states.getAggregatingState(
              new AggregatingStateDescriptor<>("count", new Count(), Types.LONG));
      value.update(Objects.requireNonNullElse(value.value(), 0L) + 1);
      list.add(n);
      map.put(n, n);
      sum.add(n);
      count.add(n);
      context.timerService().registerEventTimeTimer(n + 250);
      out.collect(
          Arrays.asList(
                  n,
                  value.value(),
                  listOf(list.get()),
                  listOf(map.keys()).size(),
                  sum.get(),
                  count.get())
              .toString());
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<String> out) {
      out.collect("timer " + time);
    }
  }

  private static List<Long> listOf(Iterable<Long> values) {
    List<Long> list = new ArrayList<>();
    values.forEach(list::add);
    return list;
  }

  private static List<String> everyNumber() {
    return LongStream.range(0, COUNT).mapToObj(Long::toString).toList();
  }

  @Test
  void operatorListStateIsDealtOutOnce() {
    List<String> lines = Stages.run(numbers -> numbers.rebalance().process(new Hoard(false)));
    assertThat(lines.stream().filter(line -> line.startsWith("2:")).map(line -> line.substring(2)))
        .containsExactlyInAnyOrderElementsOf(everyNumber().subList(0, 2 * COUNT / 3));
  }

  @Test
  void operatorUnionStateGoesToEverySubtask() {
    List<String> lines = Stages.run(numbers -> numbers.rebalance().process(new Hoard(true)));
    // Four subtasks each restore the first third, and two then restore all that those four hold.
    List<String> expected = new ArrayList<>();
    for (int n = 0; n < 2 * COUNT / 3; n++) {
      expected.addAll(Collections.nCopies(n < COUNT / 3 ? 8 : 2, "2:" + n));
    }
    assertThat(lines.stream().filter(line -> line.startsWith("2:")).sorted())
        .containsExactlyElementsOf(expected.stream().sorted().toList());
  }

  /**
   * Keeps every number, and tells with its first record what it restored, after its parallelism.
   */
  private static final class Hoard extends ProcessFunction<Long, String>
      implements CheckpointedFunction {
    private final boolean union;
    private final ArrayList<Long> restored = new ArrayList<>();
    private transient ListState<Long> kept;

    Hoard(boolean union) {
      this.union = union;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      ListStateDescriptor<Long> numbers = new ListStateDescriptor<>("numbers", Types.LONG);
      OperatorStateStore store = context.getOperatorStateStore();
      kept = union ? store.getUnionListState(numbers) : store.getListState(numbers);
      kept.get().forEach(restored::add);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {}

    @Override
    public void processElement(Long n, Context context, Collector<String> out) throws Exception {
      int parallelism = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
      restored.forEach(old -> out.collect(parallelism + ":" + old));
      restored.clear();
      kept.add(n);
    }
  }

  private static final MapStateDescriptor<Long, Long> SEEN =
      new MapStateDescriptor<>("seen", Types.LONG, Types.LONG);

  @Test
  void everySubtaskHasAllBroadcastState() {
    List<String> lines =
        Stages.run(numbers -> numbers.connect(numbers.broadcast(SEEN)).process(new Complete()));
    assertThat(lines).containsExactly("complete", "complete");
  }

  private static final class Complete extends BroadcastProcessFunction<Long, Long, String> {
    @Override
    public void processElement(Long n, ReadOnlyContext context, Collector<String> out) {}

    @Override
    public void processBroadcastElement(Long n, Context context, Collector<String> out)
        throws Exception {
      BroadcastState<Long, Long> seen = context.getBroadcastState(SEEN);
      seen.put(0L, Objects.requireNonNullElse(seen.get(0L), 0L) + 1);
      if (Objects.equals(seen.get(0L), (long) COUNT)) {
        out.collect("complete");
      }
    }
  }

  @Test
  void requestsUnderWayAreNotLostAtAStop() {
    AsyncFunction<Long, String> slow =
        (n, result) ->
            CompletableFuture.delayedExecutor(30, TimeUnit.MILLISECONDS)
                .execute(() -> result.complete(List.of(n.toString())));
    assertThat(
            Stages.run(
                numbers ->
                    AsyncDataStream.unorderedWait(numbers, slow, 1, TimeUnit.MINUTES)
                        .returns(Types.STRING)))
        .containsExactlyInAnyOrderElementsOf(everyNumber());
  }
}
