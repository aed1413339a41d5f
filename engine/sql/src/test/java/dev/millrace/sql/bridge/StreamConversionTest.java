package dev.millrace.sql.bridge;

import static dev.millrace.api.table.expressions.Expressions.$;
import static dev.millrace.api.table.expressions.Expressions.lit;
import static dev.millrace.sql.bridge.Collected.standing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.Watermark;
import dev.millrace.api.eventtime.WatermarkGenerator;
import dev.millrace.api.eventtime.WatermarkOutput;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.ProcessFunction;
import dev.millrace.api.table.ChangelogMode;
import dev.millrace.api.table.Schema;
import dev.millrace.api.table.StreamTableEnvironment;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.expressions.Expressions;
import dev.millrace.api.table.windows.Tumble;
import dev.millrace.api.tuple.Tuple2;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.types.Row;
import dev.millrace.api.types.RowKind;
import dev.millrace.api.util.Collector;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.runtime.stream.plan.PipelineCompiler;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamConversionTest {
  private final StreamExecutionEnvironment streams =
      StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(3);
  private final StreamTableEnvironment tables = StreamTableEnvironment.create(streams);

  record Total(long sum, String who) {}

  static final class Clock extends ProcessFunction<Row, String> {
    @Override
    public void processElement(
        Row row, ProcessFunction<Row, String>.Context context, Collector<String> out) {
      out.collect(
          row.getField("n")
              + " at "
              + context.timestamp()
              + (context.timerService().currentWatermark() > 0 ? " after a watermark" : ""));
    }
  }

  @Test
  void carriesTimestampsAndWatermarksBothWays() throws Exception {
    streams.setParallelism(1);
    DataStream<Long> times =
        streams
            .fromData(1000L, 2000L, 11_000L)
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Long>forGenerator(context -> new EachRecord())
                    .withTimestampAssigner((time, earlier) -> time));
    Table counts =
        tables
            .fromDataStream(
                times,
                Schema.newBuilder()
                    .columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)")
                    .watermark("rowtime", Expressions.sourceWatermark())
                    .build())
            .window(Tumble.over(lit(10).seconds()).on($("rowtime")).as("w"))
            .groupBy($("w"))
            .select($("f0").count().as("n"), $("w").rowtime());
    assertThat(tables.toDataStream(counts).process(new Clock()).executeAndCollect(9))
        .containsExactly("2 at 9999 after a watermark", "1 at 19999 after a watermark");
  }

  static final class EachRecord implements WatermarkGenerator<Long> {
    @Override
    public void onEvent(Long time, long timestamp, WatermarkOutput output) {
      output.emitWatermark(new Watermark(timestamp));
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  @Test
  void fillsRecordsByNameAndGoesBackToATable() throws Exception {
    Table table =
        tables
            .fromDataStream(streams.fromData(Tuple2.of("ann", 1), Tuple2.of("bob", 2)))
            .as("who", "sum");
    DataStream<Total> totals = tables.toDataStream(table, Total.class);
    Table again = tables.fromDataStream(totals.keyBy(Total::who)).select($("sum").plus(1));
    assertThat(tables.toDataStream(again, Long.class).executeAndCollect(9))
        .containsExactlyInAnyOrder(2L, 3L);
  }

  @Test
  void readsRetractionsAndUpserts() throws Exception {
    DataStream<Row> retractions =
        changes(
            Row.of("a", 1),
            Row.of("b", 2),
            Row.ofKind(RowKind.UPDATE_BEFORE, "a", 1),
            Row.ofKind(RowKind.UPDATE_AFTER, "a", 5));
    assertThat(standing(tables.fromChangelogStream(retractions).select($("f1").sum())))
        .containsExactly("[7]");
    DataStream<Row> upserts =
        changes(
            Row.of("a", 1),
            Row.of("b", 2),
            Row.ofKind(RowKind.UPDATE_AFTER, "a", 5),
            Row.ofKind(RowKind.DELETE, "b", null));
    assertThat(
            standing(
                tables.fromChangelogStream(
                    upserts, Schema.newBuilder().primaryKey("f0").build(), ChangelogMode.upsert())))
        .containsExactly("[a, 5]");
    assertThatThrownBy(() -> standing(tables.fromDataStream(upserts)))
        .hasMessageContaining("fromChangelogStream");
  }

  @Test
  void writesUpsertsByTheQuerysKey() throws Exception {
    Table sums =
        tables
            .fromDataStream(streams.fromSequence(1, 5000))
            .groupBy($("f0").mod(2).as("odd"))
            .select($("odd"), $("f0").count());
    List<Row> changes =
        tables
            .toChangelogStream(sums, Schema.derived(), ChangelogMode.upsert())
            .executeAndCollect(9999);
    assertThat(changes).noneMatch(row -> row.getKind() == RowKind.UPDATE_BEFORE);
    assertThat(changes.get(changes.size() - 1).getField(1)).isEqualTo(2500L);
  }

  static final class LastAtTheEnd extends KeyedProcessFunction<Integer, Row, Row> {
    private Row last = Row.of();

    @Override
    public void processElement(
        Row row, KeyedProcessFunction<Integer, Row, Row>.Context context, Collector<Row> out) {
      last = row;
      context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Row> out) {
      out.collect(last);
    }
  }

  @Test
  void noChangeTrailsTheLastWatermark() throws Exception {
    DataStream<Row> sums =
        tables.toChangelogStream(
            tables.fromDataStream(streams.fromSequence(1, 4)).select($("f0").sum()));
    assertThat(
            sums.keyBy(row -> 0).process(new LastAtTheEnd(), sums.getType()).executeAndCollect(9))
        .extracting(row -> row.getField(0))
        .containsExactly(10L);
  }

  @Test
  void attachedInsertsRunWithTheStreams(@TempDir Path folder) throws Exception {
    tables.executeSql(
        "CREATE TABLE kept (n BIGINT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '"
            + folder
            + "')");
    for (long first : new long[] {1, 3}) {
      tables
          .createStatementSet()
          .addInsert("kept", tables.fromDataStream(streams.fromSequence(first, first + 1)))
          .attachAsDataStream();
    }
    streams.execute();
    assertThat(standing(tables.from("kept"))).containsExactly("[1]", "[2]", "[3]", "[4]");
  }

  @Test
  void stateIdsSurviveAnotherQueryInFront() {
    List<String> before = stateIds(false, "SUM(f0)");
    assertThat(stateIds(true, "SUM(f0)")).containsAll(before).hasSize(before.size() + 1);
  }

  @Test
  void stateIdsSurviveAnEditOfAView() {
    assertThat(stateIds(false, "SUM(f0), MIN(f0)")).isEqualTo(stateIds(false, "SUM(f0)"));
  }

  private static List<String> stateIds(boolean more, String aggregates) {
    StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment();
    StreamTableEnvironment tables = StreamTableEnvironment.create(streams);
    Table numbers = tables.fromDataStream(streams.fromSequence(1, 9).uid("numbers"));
    if (more) {
      tables.toChangelogStream(numbers.select($("f0").max())).print();
    }
    tables.executeSql("CREATE VIEW totals AS SELECT " + aggregates + " FROM " + numbers);
    tables.toChangelogStream(tables.from("totals")).print();
    return PipelineCompiler.compile(
            streams.takePipeline(), StreamConversionTest.class.getClassLoader())
        .states()
        .stream()
        .map(StateSpec::id)
        .toList();
  }

  private DataStream<Row> changes(Row... rows) {
    return streams.fromData(Types.ROW(Types.STRING, Types.INT), rows);
  }
}
