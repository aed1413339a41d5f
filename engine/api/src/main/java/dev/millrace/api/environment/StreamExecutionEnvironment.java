package dev.millrace.api.environment;

import dev.millrace.api.RefusedException;
import dev.millrace.api.configuration.CheckpointingMode;
import dev.millrace.api.configuration.Configuration;
import dev.millrace.api.configuration.PipelineOptions;
import dev.millrace.api.configuration.RuntimeExecutionMode;
import dev.millrace.api.connector.source.NumberSequenceSource;
import dev.millrace.api.connector.source.Source;
import dev.millrace.api.datastream.DataStreamSource;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.plan.Accumulators;
import dev.millrace.api.plan.Feed;
import dev.millrace.api.plan.JobRunner;
import dev.millrace.api.plan.Operation;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.api.plan.ReadSocket;
import dev.millrace.api.plan.ReadValues;
import dev.millrace.api.plan.Step;
import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Records a program, and runs it. Options from the command line or a spec win over those set here.
 */
public class StreamExecutionEnvironment implements AutoCloseable {
  private static final String PARALLELISM = "parallelism.default";

  private final Map<String, String> options = new LinkedHashMap<>();
  private final ExecutionConfig config;
  private final List<Step> steps = new ArrayList<>();
  private boolean chaining = true;

  public StreamExecutionEnvironment() {
    this(new ExecutionConfig());
  }

  private StreamExecutionEnvironment(ExecutionConfig config) {
    this.config = config;
  }

  public static StreamExecutionEnvironment getExecutionEnvironment() {
    return new StreamExecutionEnvironment();
  }

  public static StreamExecutionEnvironment getExecutionEnvironment(Configuration options) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment();
    environment.configure(options);
    return environment;
  }

  /**
   * The same as {@link #getExecutionEnvironment()}: where a job runs is not the program's choice.
   */
  public static StreamExecutionEnvironment createLocalEnvironment() {
    return getExecutionEnvironment();
  }

  public static StreamExecutionEnvironment createLocalEnvironment(int parallelism) {
    return getExecutionEnvironment().setParallelism(parallelism);
  }

  public static StreamExecutionEnvironment createLocalEnvironment(Configuration options) {
    return getExecutionEnvironment(options);
  }

  public static StreamExecutionEnvironment createLocalEnvironment(
      int parallelism, Configuration options) {
    return getExecutionEnvironment(options).setParallelism(parallelism);
  }

  public void configure(Configuration more) {
    options.putAll(more.toMap());
  }

  public Configuration getConfiguration() {
    Configuration inForce = Configuration.fromMap(options);
    JobRunner runner = JobRunner.CHOSEN.get();
    if (runner != null) {
      runner.overrides().forEach(inForce::setString);
    }
    return inForce;
  }

  public ExecutionConfig getConfig() {
    return config;
  }

  public StreamExecutionEnvironment setParallelism(int subtasks) {
    return set(PARALLELISM, Integer.toString(subtasks));
  }

  /** What the job starts with. A job can be rescaled without running {@code main} again. */
  public int getParallelism() {
    return Integer.parseInt(getConfiguration().toMap().getOrDefault(PARALLELISM, "1").strip());
  }

  public StreamExecutionEnvironment setMaxParallelism(int keyGroups) {
    return set("pipeline.max-parallelism", Integer.toString(keyGroups));
  }

  /** Sets the interval. Checkpoints are always on. */
  public StreamExecutionEnvironment enableCheckpointing(long intervalMillis) {
    return set("execution.checkpointing.interval", intervalMillis + "ms");
  }

  public StreamExecutionEnvironment enableCheckpointing(
      long intervalMillis, CheckpointingMode mode) {
    return enableCheckpointing(intervalMillis);
  }

  public CheckpointConfig getCheckpointConfig() {
    return new CheckpointConfig(this);
  }

  public long getCheckpointInterval() {
    return getCheckpointConfig().getCheckpointInterval();
  }

  public int getMaxParallelism() {
    return Objects.requireNonNull(getConfiguration().get(PipelineOptions.MAX_PARALLELISM));
  }

  /** Refuses all but streaming, since batch mode gives other results. */
  public StreamExecutionEnvironment setRuntimeMode(RuntimeExecutionMode mode) {
    if (mode != RuntimeExecutionMode.STREAMING) {
      throw new RefusedException(
          "The runtime mode "
              + mode
              + " is not supported. Use STREAMING, which also ends on bounded input.");
    }
    return this;
  }

  /** Accepted for Flink's sake. A batch leaves as soon as its input runs dry. */
  public StreamExecutionEnvironment setBufferTimeout(long millis) {
    return this;
  }

  public StreamExecutionEnvironment disableOperatorChaining() {
    chaining = false;
    return this;
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  public final <T> DataStreamSource<T> fromData(T... values) {
    return fromData(Arrays.asList(values));
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  public final <T> DataStreamSource<T> fromData(TypeInformation<T> type, T... values) {
    return fromData(Arrays.asList(values), type);
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  public final <T> DataStreamSource<T> fromData(Class<T> type, T... values) {
    return fromData(Arrays.asList(values), TypeInformation.of(type));
  }

  /** Takes the type from the first value. */
  public <T> DataStreamSource<T> fromData(Collection<T> values) {
    if (values.isEmpty()) {
      throw new RefusedException(
          "There is no value to take the stream's type from. Give the type too.");
    }
    return fromData(values, TypeExtractor.getForObject(values.iterator().next()));
  }

  /** Emits the values in order, from one subtask unless its parallelism is set. */
  public <T> DataStreamSource<T> fromData(Collection<T> values, TypeInformation<T> type) {
    return new DataStreamSource<T>(
            this, add(new ReadValues(new ArrayList<>(values)), List.of(), type))
        .setParallelism(1);
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  public final <T> DataStreamSource<T> fromElements(T... values) {
    return fromData(Arrays.asList(values));
  }

  public <T> DataStreamSource<T> fromCollection(Collection<T> values) {
    return fromData(values);
  }

  public <T> DataStreamSource<T> fromCollection(Collection<T> values, TypeInformation<T> type) {
    return fromData(values, type);
  }

  /** Both ends are included. Each subtask emits a range of its own. */
  public DataStreamSource<Long> fromSequence(long from, long to) {
    return fromSource(
        new NumberSequenceSource(from, to), WatermarkStrategy.noWatermarks(), "Sequence Source");
  }

  /** The lines that a TCP server sends, until it hangs up. */
  public DataStreamSource<String> socketTextStream(String host, int port) {
    return socketTextStream(host, port, "\n");
  }

  public DataStreamSource<String> socketTextStream(String host, int port, String delimiter) {
    return socketTextStream(host, port, delimiter, 0);
  }

  /** Connects again up to {@code maxRetry} times, or always if that is negative. */
  public DataStreamSource<String> socketTextStream(
      String host, int port, String delimiter, long maxRetry) {
    Step step = add(new ReadSocket(host, port, delimiter, maxRetry), List.of(), Types.STRING);
    return new DataStreamSource<String>(this, step).setParallelism(1);
  }

  /** Each split of the source has a watermark of its own. */
  public <T> DataStreamSource<T> fromSource(
      Source<T> source, WatermarkStrategy<T> watermarks, String name) {
    return fromSource(source, watermarks, name, source.getProducedType());
  }

  public <T> DataStreamSource<T> fromSource(
      Source<T> source, WatermarkStrategy<T> watermarks, String name, TypeInformation<T> type) {
    Step step = add(source.read(watermarks), List.of(), type);
    step.setName(name);
    return new DataStreamSource<>(this, step);
  }

  /** Records a step. The fluent classes call this. */
  public Step add(Operation operation, List<List<Feed>> inputs, TypeInformation<?> type) {
    Step step = new Step(operation, inputs, type);
    steps.add(step);
    return step;
  }

  /** An environment with the same options, and only the steps that these inputs depend on. */
  public StreamExecutionEnvironment upstreamOf(List<List<Feed>> inputs) {
    Set<Step> needed = new HashSet<>();
    Deque<List<Feed>> waiting = new ArrayDeque<>(inputs);
    while (!waiting.isEmpty()) {
      for (Feed feed : waiting.remove()) {
        if (needed.add(feed.step())) {
          waiting.addAll(feed.step().inputs());
        }
      }
    }
    StreamExecutionEnvironment part = new StreamExecutionEnvironment(config);
    part.options.putAll(options);
    part.chaining = chaining;
    steps.stream().filter(needed::contains).forEach(part.steps::add);
    return part;
  }

  public JobExecutionResult execute(String jobName) throws Exception {
    return set("pipeline.name", jobName).execute();
  }

  /** Hands over the steps recorded so far, for a {@link JobRunner}, and starts anew. */
  public Pipeline takePipeline() {
    if (steps.isEmpty()) {
      throw new RefusedException("The program has no operators. Add a source before execute().");
    }
    Pipeline pipeline =
        new Pipeline(
            List.copyOf(steps),
            Map.copyOf(options),
            config.parameters(),
            chaining,
            new Accumulators());
    steps.clear();
    return pipeline;
  }

  /** Runs the steps recorded so far, and returns when the job has finished. */
  public JobExecutionResult execute() throws Exception {
    Pipeline pipeline = takePipeline();
    long began = System.nanoTime();
    JobRunner.current().run(pipeline);
    return result(pipeline, began);
  }

  public JobClient executeAsync(String jobName) throws Exception {
    return set("pipeline.name", jobName).executeAsync();
  }

  /** Starts the steps recorded so far, and returns at once. */
  public JobClient executeAsync() throws Exception {
    Pipeline pipeline = takePipeline();
    long began = System.nanoTime();
    return new JobClient(JobRunner.current().start(pipeline), () -> result(pipeline, began));
  }

  private static JobExecutionResult result(Pipeline pipeline, long began) {
    return new JobExecutionResult(
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began),
        pipeline.accumulators().results());
  }

  @Override
  public void close() {
    steps.clear();
  }

  private StreamExecutionEnvironment set(String key, String value) {
    options.put(key, value);
    return this;
  }
}
