package dev.millrace.cli;

import dev.millrace.api.connector.sink.DiscardingSink;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.OpenContext;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.util.Collector;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.stream.plan.PipelineCompiler;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An endless keyed job, for rehearsing a handover. */
final class SampleJob {
  private static final int KEYS = 10_000;

  private SampleJob() {}

  static JobGraph graph() {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment();
    environment
        .fromSequence(0, Long.MAX_VALUE - 1)
        .map(number -> number % KEYS)
        .keyBy(key -> key)
        .process(new Count())
        .sinkTo(new DiscardingSink<>());
    return PipelineCompiler.compile(environment.takePipeline(), SampleJob.class.getClassLoader());
  }

  private static final class Count extends KeyedProcessFunction<Long, Long, Long> {
    private transient @Nullable ValueState<Long> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("count", Long.class));
    }

    @Override
    public void processElement(Long key, Context context, Collector<Long> out) throws Exception {
      ValueState<Long> count = Objects.requireNonNull(state);
      count.update(Objects.requireNonNullElse(count.value(), 0L) + 1);
      out.collect(key);
    }
  }
}
