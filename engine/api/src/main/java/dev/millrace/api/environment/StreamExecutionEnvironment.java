package dev.millrace.api.environment;

import dev.millrace.api.RefusedException;
import dev.millrace.api.configuration.Configuration;
import dev.millrace.api.plan.Feed;
import dev.millrace.api.plan.JobRunner;
import dev.millrace.api.plan.Operation;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.api.plan.Step;
import dev.millrace.api.typeinfo.TypeInformation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Records a program, and runs it. Options from the command line or a spec win over those set here.
 */
public class StreamExecutionEnvironment implements AutoCloseable {
  private static final String PARALLELISM = "parallelism.default";

  private final Map<String, String> options = new LinkedHashMap<>();
  private final ExecutionConfig config = new ExecutionConfig();
  private final List<Step> steps = new ArrayList<>();
  private boolean chaining = true;

  public static StreamExecutionEnvironment getExecutionEnvironment() {
    return new StreamExecutionEnvironment();
  }

  public static StreamExecutionEnvironment getExecutionEnvironment(Configuration options) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment();
    environment.configure(options);
    return environment;
  }

  public void configure(Configuration more) {
    options.putAll(more.toMap());
  }

  public Configuration getConfiguration() {
    return Configuration.fromMap(options);
  }

  public ExecutionConfig getConfig() {
    return config;
  }

  public StreamExecutionEnvironment setParallelism(int subtasks) {
    return set(PARALLELISM, Integer.toString(subtasks));
  }

  /** What the program itself has set. A job can be rescaled without running {@code main} again. */
  public int getParallelism() {
    return Integer.parseInt(options.getOrDefault(PARALLELISM, "1"));
  }

  public StreamExecutionEnvironment setMaxParallelism(int keyGroups) {
    return set("pipeline.max-parallelism", Integer.toString(keyGroups));
  }

  /** Sets the interval. Checkpoints are always on. */
  public StreamExecutionEnvironment enableCheckpointing(long intervalMillis) {
    return set("execution.checkpointing.interval", intervalMillis + "ms");
  }

  /** Accepted for Flink's sake. A batch leaves as soon as its input runs dry. */
  public StreamExecutionEnvironment setBufferTimeout(long millis) {
    return this;
  }

  public StreamExecutionEnvironment disableOperatorChaining() {
    chaining = false;
    return this;
  }

  /** Records a step. The fluent classes call this. */
  public Step add(Operation operation, List<List<Feed>> inputs, TypeInformation<?> type) {
    Step step = new Step(operation, inputs, type);
    steps.add(step);
    return step;
  }

  public JobExecutionResult execute(String jobName) throws Exception {
    return set("pipeline.name", jobName).execute();
  }

  /** Runs the steps recorded so far, and returns when the job has finished. */
  public JobExecutionResult execute() throws Exception {
    if (steps.isEmpty()) {
      throw new RefusedException("The program has no operators. Add a source before execute().");
    }
    Pipeline pipeline =
        new Pipeline(List.copyOf(steps), Map.copyOf(options), config.parameters(), chaining);
    steps.clear();
    long began = System.nanoTime();
    JobRunner.current().run(pipeline);
    return new JobExecutionResult(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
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
