package dev.millrace.runtime.stream.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.MillraceException;
import dev.millrace.api.connector.source.NumberSequenceSource;
import dev.millrace.api.connector.source.SourceReaderContext;
import dev.millrace.api.connector.source.SplitSource;
import dev.millrace.api.datastream.AsyncDataStream;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.Watermark;
import dev.millrace.api.eventtime.WatermarkGenerator;
import dev.millrace.api.eventtime.WatermarkOutput;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.functions.ProcessFunction;
import dev.millrace.api.functions.async.AsyncFunction;
import dev.millrace.api.functions.async.ResultFuture;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import dev.millrace.runtime.dataflow.Output;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StreamTest {
  private final StreamExecutionEnvironment env =
      StreamExecutionEnvironment.getExecutionEnvironment();

  /** Not Serializable, and changeable. */
  public static final class Box {
    public int count;
  }

  private static <T> List<T> all(DataStream<T> stream) throws Exception {
    return stream.executeAndCollect(Integer.MAX_VALUE);
  }

  @Test
  void anEmittedObjectMayBeChangedAfterwards() throws Exception {
    DataStream<Box> boxes =
        env.fromData(3)
            .flatMap(
                (Integer most, Collector<Box> out) -> {
                  Box box = new Box();
                  for (; box.count < most; box.count++) {
                    out.collect(box);
                  }
                })
            .returns(Box.class);
    assertThat(all(boxes.map(box -> box.count))).containsExactly(0, 1, 2);
  }

  @Test
  void readersOfOneStreamDoNotSeeEachOthersChanges() throws Exception {
    Box original = new Box();
    DataStream<Box> boxes = env.fromData(original, original);
    DataStream<Integer> timed =
        boxes
            .assignTimestampsAndWatermarks(WatermarkStrategy.forIngestionTime())
            .map(box -> box.count += 1);
    assertThat(all(timed.union(boxes.map(box -> box.count += 10))))
        .containsExactlyInAnyOrder(1, 1, 10, 10);
    assertThat(original.count).isZero();
  }

  @Test
  void aFailureNamesItsOwnOperatorAndNoFrameOfTheEngine() {
    DataStream<Long> failing =
        env.fromSequence(0, 3).map(n -> n).name("Pass").map(n -> 6 / n).name("Divide");
    assertThatThrownBy(() -> all(failing))
        .isInstanceOf(MillraceException.class)
        .hasMessageStartingWith("'Divide' failed: java.lang.ArithmeticException")
        .hasMessageNotContaining("CallOperator");
  }

  @Test
  void closingTheIteratorEndsAnEndlessJob() throws Exception {
    assertThat(env.fromSequence(5, Long.MAX_VALUE).executeAndCollect(3))
        .containsExactly(5L, 6L, 7L);
  }

  @Test
  void anEmptySourceEnds() throws Exception {
    assertThat(all(env.fromData(List.<String>of(), Types.STRING))).isEmpty();
  }

  private static final class AfterEachRecord implements WatermarkGenerator<Long> {
    @Override
    public void onEvent(Long event, long time, WatermarkOutput output) {
      output.emitWatermark(new Watermark(time));
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  private static final class SeenWatermark extends ProcessFunction<Long, Long> {
    @Override
    public void processElement(Long value, Context context, Collector<Long> out) {
      out.collect(context.timerService().currentWatermark());
    }
  }

  private static WatermarkStrategy<Long> punctuated() {
    return WatermarkStrategy.<Long>forGenerator(context -> new AfterEachRecord())
        .withTimestampAssigner((time, earlier) -> time);
  }

  @Test
  void punctuatedWatermarksTakeEffectBetweenRecords() throws Exception {
    assertThat(
            all(
                env.fromData(5L, 3L, 8L, 9L)
                    .assignTimestampsAndWatermarks(punctuated())
                    .process(new SeenWatermark())))
        .containsExactly(Long.MIN_VALUE, 5L, 5L, 8L);
    assertThat(
            all(
                env.fromSource(new NumberSequenceSource(1, 30), punctuated(), "numbers")
                    .process(new SeenWatermark())))
        .containsExactlyElementsOf(
            LongStream.range(0, 30).map(n -> n == 0 ? Long.MIN_VALUE : n).boxed().toList());
  }

  /** Never ends. The split "busy" gives rising numbers, and the split "silent" nothing. */
  private record HalfSilent(List<String> names) implements SplitSource<Long, Long> {
    @Override
    public Map<String, Long> splits() {
      return names.stream().collect(Collectors.toMap(name -> name, name -> 0L));
    }

    @Override
    public Reader<Long, Long> open(String split, Long start, SourceReaderContext context) {
      return new Reader<>() {
        private long next = start;
        private boolean pause;

        @Override
        public boolean poll(Output<Long> output) {
          pause = !pause;
          if (split.equals("busy") && !pause) {
            output.collect(next++);
          }
          return true;
        }

        @Override
        public Long position() {
          return next;
        }
      };
    }
  }

  private DataStream<Long> endless(WatermarkStrategy<Long> watermarks, String... splits) {
    return env.fromSource(new HalfSilent(List.of(splits)), watermarks, "endless");
  }

  @Test
  void aSilentSplitHoldsTheWatermarkBackUntilItIsIdle() throws Exception {
    assertThat(
            endless(punctuated(), "busy", "silent")
                .process(new SeenWatermark())
                .executeAndCollect(5))
        .containsOnly(Long.MIN_VALUE);
    DataStream<Long> seen =
        endless(punctuated().withIdleness(Duration.ofMillis(50)), "busy", "silent")
            .process(new SeenWatermark());
    assertThat(seen.filter(watermark -> watermark >= 0).executeAndCollect(1)).hasSize(1);
  }

  @Test
  void anIdleAssignerLetsAUnionGoOn() throws Exception {
    DataStream<Long> silent =
        endless(WatermarkStrategy.noWatermarks(), "silent")
            .assignTimestampsAndWatermarks(punctuated().withIdleness(Duration.ofMillis(50)));
    DataStream<Long> seen =
        endless(punctuated(), "busy").union(silent).process(new SeenWatermark());
    assertThat(seen.filter(watermark -> watermark >= 0).executeAndCollect(1)).hasSize(1);
  }

  /** Answers late or early by the number, and never for 7. */
  private static class Answers implements AsyncFunction<Long, Long> {
    @Override
    public void asyncInvoke(Long number, ResultFuture<Long> result) {
      if (number != 7) {
        CompletableFuture.delayedExecutor(number * 7 % 5, TimeUnit.MILLISECONDS)
            .execute(() -> result.complete(List.of(number)));
      }
    }
  }

  private static final class AnswersOrDefault extends Answers {
    @Override
    public void timeout(Long number, ResultFuture<Long> result) {
      result.complete(List.of(number));
    }
  }

  @Test
  void asyncResultsKeepTheirOrderThroughCheckpointsAndTimeOuts() throws Exception {
    env.enableCheckpointing(10);
    assertThat(
            all(
                AsyncDataStream.orderedWait(
                    env.fromSequence(0, 199),
                    new AnswersOrDefault(),
                    100,
                    TimeUnit.MILLISECONDS,
                    8)))
        .containsExactlyElementsOf(LongStream.range(0, 200).boxed().toList());
  }

  @Test
  void noWatermarkOvertakesAnUnorderedResult() throws Exception {
    DataStream<Long> timed = env.fromSequence(0, 19).assignTimestampsAndWatermarks(punctuated());
    assertThat(
            all(
                AsyncDataStream.unorderedWait(
                        timed, new AnswersOrDefault(), 100, TimeUnit.MILLISECONDS)
                    .process(new SeenWatermark())))
        .containsExactlyElementsOf(
            LongStream.range(-1, 19).map(n -> n < 0 ? Long.MIN_VALUE : n).boxed().toList());
  }

  @Test
  void anUnhandledTimeOutFailsTheJob() {
    DataStream<Long> answers =
        AsyncDataStream.orderedWait(env.fromData(7L), new Answers(), 10, TimeUnit.MILLISECONDS)
            .name("Ask");
    assertThatThrownBy(() -> all(answers)).hasMessageContainingAll("'Ask' failed", "in time");
  }
}
