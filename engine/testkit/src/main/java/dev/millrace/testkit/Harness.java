package dev.millrace.testkit;

import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.datastream.SingleOutputStreamOperator;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.plan.Accumulators;
import dev.millrace.api.plan.Feed;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.api.plan.Step;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.OutputTag;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.plan.PipelineCompiler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Tests one operator without threads or waiting: the test gives it records, sets its clock and its
 * watermark, and reads what it emits.
 *
 * <pre>{@code
 * var harness = Harness.of(Types.STRING, words -> words.keyBy(w -> w).process(new Count()));
 * harness.process("a", 1000);
 * harness.rescale(3);
 * harness.watermark(2000);
 * assertEquals(List.of("a: 1"), harness.takeValues());
 * }</pre>
 *
 * @param <A> the first input's records
 * @param <B> the second input's records, if there is one
 */
public final class Harness<A, B, O> implements AutoCloseable {
  private final Bench bench;
  private final List<OutputTag<?>> sideOutputs;

  private Harness(Bench bench, List<OutputTag<?>> sideOutputs) {
    this.bench = bench;
    this.sideOutputs = sideOutputs;
    bench.start(1, null);
  }

  /** For the one operator that {@code step} adds to a stream, with the side outputs to read. */
  public static <A, O> Harness<A, Void, O> of(
      TypeInformation<A> type,
      Function<DataStream<A>, SingleOutputStreamOperator<O>> step,
      OutputTag<?>... sideOutputs) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment();
    return create(step.apply(environment.fromData(List.of(), type)), 1, sideOutputs);
  }

  /** For an operator on two streams. */
  public static <A, B, O> Harness<A, B, O> of(
      TypeInformation<A> first,
      TypeInformation<B> second,
      BiFunction<DataStream<A>, DataStream<B>, SingleOutputStreamOperator<O>> step,
      OutputTag<?>... sideOutputs) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment();
    return create(
        step.apply(environment.fromData(List.of(), first), environment.fromData(List.of(), second)),
        2,
        sideOutputs);
  }

  private static <A, B, O> Harness<A, B, O> create(
      SingleOutputStreamOperator<O> result, int inputs, OutputTag<?>[] sideOutputs) {
    Step step = result.feeds().get(0).step();
    List<Step> steps =
        step.inputs().stream()
            .flatMap(List::stream)
            .map(Feed::step)
            .collect(Collectors.toCollection(ArrayList::new));
    if (steps.size() != inputs || steps.stream().anyMatch(source -> !source.inputs().isEmpty())) {
      throw new IllegalArgumentException(
          "A harness tests one operator. Test a longer program with Jobs.run.");
    }
    steps.add(step);
    // Only outputs that something reads are emitted.
    steps.add(result.filter(value -> true).feeds().get(0).step());
    Arrays.stream(sideOutputs).forEach(result::getSideOutput);
    JobGraph graph =
        PipelineCompiler.compile(
            new Pipeline(steps, Map.of(), Map.of(), true, new Accumulators()),
            Thread.currentThread().getContextClassLoader());
    return new Harness<>(new Bench((Node.Transform) graph.nodes().get(inputs)), step.sideOutputs());
  }

  public void process(A value) {
    process(value, ObjectBatch.NO_TIME);
  }

  public void process(A value, long timestamp) {
    bench.process(0, value, timestamp);
  }

  public void processSecond(B value) {
    processSecond(value, ObjectBatch.NO_TIME);
  }

  public void processSecond(B value, long timestamp) {
    bench.process(1, value, timestamp);
  }

  /** Raises the watermark of all inputs, which fires event-time timers and windows. */
  public void watermark(long watermark) {
    bench.advance(watermark);
  }

  /** Sets the clock, which begins at 0. This fires processing-time timers and expires state. */
  public void setProcessingTime(long millis) {
    bench.setClock(millis);
  }

  /** What has been emitted since the last take. */
  public List<Emitted<O>> take() {
    return bench.take(0);
  }

  public List<O> takeValues() {
    return take().stream().map(Emitted::value).toList();
  }

  public <X> List<X> takeValues(OutputTag<X> sideOutput) {
    if (!sideOutputs.contains(sideOutput)) {
      throw new IllegalArgumentException("Pass " + sideOutput + " to Harness.of to read it.");
    }
    return bench.<X>take(sideOutputs.indexOf(sideOutput) + 1).stream().map(Emitted::value).toList();
  }

  public long droppedLate() {
    return bench.lateRecords;
  }

  /** A function's counter or gauge, summed over the subtasks. */
  public double metric(String name) {
    return bench.gauges.entrySet().stream()
        .filter(gauge -> gauge.getKey().get(0).equals(name))
        .mapToDouble(gauge -> gauge.getValue().getAsDouble())
        .sum();
  }

  public Snapshot snapshot() {
    return bench.snapshot();
  }

  /** Starts new instances from a snapshot, which may be that of a harness for an older version. */
  public void restore(Snapshot snapshot, int parallelism) {
    if (parallelism < 1 || parallelism > Subtask.KEY_GROUPS) {
      throw new IllegalArgumentException(
          "A harness runs 1 to " + Subtask.KEY_GROUPS + " subtasks.");
    }
    bench.start(parallelism, snapshot);
  }

  public void rescale(int parallelism) {
    restore(snapshot(), parallelism);
  }

  @Override
  public void close() {
    bench.stop();
  }
}
