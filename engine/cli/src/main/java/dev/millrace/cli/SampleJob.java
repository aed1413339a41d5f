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
import dev.millrace.sql.SqlCompiler;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Endless keyed jobs, for rehearsing a handover with the code that a program of that kind needs.
 */
final class SampleJob {
  private static final int KEYS = 10_000;

  private static final String SQL =
      """
      CREATE TABLE events (
        id BIGINT, label STRING, seen AS LOCALTIMESTAMP, WATERMARK FOR seen AS seen
      ) WITH (
        'connector' = 'datagen', 'rows-per-second' = '20000',
        'fields.id.min' = '0', 'fields.id.max' = '9999', 'fields.label.length' = '8');
      CREATE TABLE dropped (id BIGINT, amount BIGINT, label STRING) WITH ('connector' = 'blackhole');
      INSERT INTO dropped
      SELECT totals.id, amount + visits, label
      FROM (SELECT id, SUM(id) AS amount, MAX(label) AS label FROM events GROUP BY id) AS totals
      JOIN (
        SELECT id, COUNT(*) AS visits
        FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(seen), INTERVAL '1' SECOND))
        GROUP BY window_start, window_end, id) AS windows
      ON totals.id = windows.id;
      """;

  private SampleJob() {}

  static JobGraph inSql() {
    return SqlCompiler.compile("sample.sql", SQL, Map.of(), Map.of()).graph();
  }

  static JobGraph inJava() {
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
