package dev.millrace.sql.over;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.testing.Result;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.SqlRunner;
import dev.millrace.sql.ordered.Planned;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverTest {
  private static final String ALL_CALLS =
      "COUNT(*) OVER x, COUNT(DISTINCT v) OVER x, MIN(v) OVER x, MAX(v) OVER x";
  private static final String TWO_MILLIS = "RANGE INTERVAL '0.002' SECOND PRECEDING";

  private record Row(String key, int value, int order) {}

  private static Planned over(String order, String frame, String calls) {
    return Planned.of(query(order, frame, calls));
  }

  private static String query(String order, String frame, String calls) {
    return "SELECT k, v, %s, %s FROM t WINDOW x AS (PARTITION BY k ORDER BY %s %s)"
        .formatted(order, calls, order, frame);
  }

  /** The results of {@link #ALL_CALLS}, with each frame found and aggregated anew. */
  private static List<String> naive(List<Row> arrived, boolean byRows, int preceding) {
    List<String> results = new ArrayList<>();
    List<Row> sorted = arrived.stream().sorted(Comparator.comparingInt(Row::order)).toList();
    for (int at = 0; at < sorted.size(); at++) {
      Row row = sorted.get(at);
      List<Row> frame =
          (byRows ? sorted.subList(0, at + 1) : sorted)
              .stream()
                  .filter(other -> other.key.equals(row.key) && other.order <= row.order)
                  .filter(other -> byRows || row.order - other.order <= preceding)
                  .toList();
      frame = frame.subList(byRows ? Math.max(0, frame.size() - 1 - preceding) : 0, frame.size());
      IntSummaryStatistics values = frame.stream().mapToInt(Row::value).summaryStatistics();
      long distinct = frame.stream().mapToInt(Row::value).distinct().count();
      results.add(
          List.<Object>of(
                  row.key,
                  row.value,
                  row.order,
                  frame.size(),
                  distinct,
                  values.getMin(),
                  values.getMax())
              .toString());
    }
    return results;
  }

  @ParameterizedTest
  @CsvSource({
    "ROWS UNBOUNDED PRECEDING, true, 1000",
    "RANGE UNBOUNDED PRECEDING, false, 1000",
    "ROWS 3 PRECEDING, true, 3",
    "ROWS CURRENT ROW, true, 0",
    "RANGE INTERVAL '0.005' SECOND PRECEDING, false, 5"
  })
  void eventTimeFramesMatchANaiveModel(String frame, boolean byRows, int preceding) {
    Random random = new Random(preceding);
    Script script = new Script();
    List<Row> rows = new ArrayList<>();
    for (int time = 0; time < 60; time += random.nextInt(2)) {
      Row row = new Row("k" + random.nextInt(3), random.nextInt(6), time + 1 + random.nextInt(4));
      rows.add(row);
      script.insert(row.key, row.value, row.order).watermark(time - time % 5);
    }
    Result result = over("ts", frame, ALL_CALLS).harness().check(script);
    assertThat(result.rows()).containsExactlyInAnyOrderElementsOf(naive(rows, byRows, preceding));
    assertThat(result.droppedLate()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"ROWS UNBOUNDED PRECEDING, true", "RANGE UNBOUNDED PRECEDING, false"})
  void otherOrdersFollowInsertsAndDeletes(String frame, boolean byRows) {
    Random random = new Random(1);
    Script script = new Script();
    List<Row> rows = new ArrayList<>();
    for (int step = 0; step < 120; step++) {
      Row row = new Row("k" + random.nextInt(2), random.nextInt(6), step / 2 + random.nextInt(3));
      if (random.nextInt(5) == 0 && !rows.isEmpty()) {
        row = rows.get(random.nextInt(rows.size()));
        rows.remove(row);
        script.delete(row.key, row.value, row.order);
      } else {
        rows.add(row);
        script.insert(row.key, row.value, row.order);
      }
    }
    Planned planned = over("w", frame, ALL_CALLS);
    assertThat(planned.harness().check(script).rows())
        .containsExactlyInAnyOrderElementsOf(naive(rows, byRows, 1000));
    rows.forEach(row -> script.delete(row.key, row.value, row.order));
    assertThat(planned.harness().run(script).stateEntries()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"ts", "w"})
  void peersStayTogetherAcrossFullBatches(String order) {
    Script script = new Script();
    for (int row = 0; row < 4500; row++) {
      script.insert("a", 0, 3 - row / 1500);
    }
    assertThat(over(order, "", "COUNT(*) OVER x").harness().run(script).rows())
        .hasSize(4500)
        .containsOnly("[a, 0, 1, 1500]", "[a, 0, 2, 3000]", "[a, 0, 3, 4500]");
  }

  @Test
  void lagsAndRanks() {
    Script script =
        new Script()
            .insert("a", 5, 1)
            .insert("a", null, 2)
            .insert("a", 6, 3)
            .insert("a", 7, 3)
            .insert("a", 8, 4);
    String calls = "LAG(v) OVER x, LAG(v, 2, -1) OVER x, RANK() OVER x, DENSE_RANK() OVER x";
    assertThat(over("ts", "", calls).harness().check(script).changes())
        .containsExactly(
            "+I[a, 5, 1, null, -1, 1, 1]",
            "+I[a, null, 2, 5, -1, 2, 2]",
            "+I[a, 6, 3, 6, null, 3, 3]",
            "+I[a, 7, 3, 6, null, 3, 3]",
            "+I[a, 8, 4, 7, 6, 5, 4]");
  }

  @Test
  void onlyABoundedFrameTakesALateRowThatIsStillInOrder() {
    Script script = new Script().insert("a", 1, 5).watermark(9).insert("a", 2, 5).insert("a", 3, 7);
    Result bounded = over("ts", "ROWS 1 PRECEDING", "COUNT(*) OVER x").harness().check(script);
    assertThat(bounded.rows()).containsExactly("[a, 1, 5, 1]", "[a, 3, 7, 2]");
    assertThat(bounded.droppedLate()).isEqualTo(1);
    assertThat(over("ts", "", "COUNT(*) OVER x").harness().check(script).droppedLate())
        .isEqualTo(2);
  }

  @Test
  void aRangeFreesItsStateOnceTheWatermarkHasLeftIt() {
    Script script = new Script().insert("a", 1, 5).insert("b", 1, 6).watermark(10).keepOpen();
    Result result = over("ts", TWO_MILLIS, ALL_CALLS).harness().check(script);
    assertThat(result.rows()).hasSize(2);
    assertThat(result.stateEntries()).isZero();
  }

  @Test
  void aRangeInProcessingTimeGoesByWholeMilliseconds() {
    Script script = new Script().insert("a", 1, 0).insert("a", 2, 0).clock(2).insert("a", 3, 0);
    script.clock(3).insert("a", 4, 0).clock(10).keepOpen();
    Result result = over("pt", TWO_MILLIS, "COUNT(*) OVER x").harness().check(script);
    assertThat(result.rows())
        .containsExactly("[a, 1, 0, 2]", "[a, 2, 0, 2]", "[a, 3, 0, 3]", "[a, 4, 0, 2]");
    assertThat(result.stateEntries()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"pt, ''", "ts, ROWS 5 PRECEDING", "w, ''"})
  void anIdlePartitionExpiresAsAWhole(String order, String frame) {
    Script script =
        new Script().insert("a", 1, 1).watermark(1).clock(90).insert("a", 2, 2).watermark(2);
    script.clock(180).insert("a", 1, 3).watermark(3).clock(280).insert("a", 4, 4).watermark(4);
    Result result =
        Planned.of(
                "SET 'table.exec.state.ttl' = '100 ms';"
                    + query(order, frame, "COUNT(DISTINCT v) OVER x"))
            .harness()
            .check(script.clock(380));
    assertThat(result.rows())
        .containsExactly("[a, 1, 1, 1]", "[a, 1, 3, 2]", "[a, 2, 2, 2]", "[a, 4, 4, 1]");
    assertThat(result.stateEntries()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"'', 2, 3", "ROWS 1 PRECEDING, 2, 2"})
  void addedCallsAndColumnsKeepTheOthers(String frame, int second, int third) {
    Planned before = over("ts", frame, "COUNT(DISTINCT v) OVER x");
    Planned after = over("ts", frame, "MAX(w) OVER x, COUNT(DISTINCT v) OVER x");
    assertThat(after.verdictOn(before).kept()).isTrue();
    assertThat(after.verdictOn(before).explanation()).contains("MAX(t.w)", "get NULL for t.w");
    assertThat(before.verdictOn(after).kept()).isFalse();
    Result result =
        before
            .harness()
            .checkEdit(
                new Script().insert("a", 1, 1).watermark(1).insert("a", 2, 2),
                after.harness(),
                new Script().insert("a", 3, 9, 3));
    assertThat(result.changes())
        .containsExactly(
            "+I[a, 2, null, 2, null, " + second + "]", "+I[a, 3, 9, 3, 9, " + third + "]");
  }

  @Test
  void aChangedFrameIsNotKept() {
    Planned before = over("ts", "ROWS 1 PRECEDING", ALL_CALLS);
    assertThat(over("ts", "ROWS 2 PRECEDING", ALL_CALLS).verdictOn(before).kept()).isFalse();
  }

  @Test
  void oneSelectMayHaveSeveralWindows(@TempDir Path folder) {
    String table =
        SqlRunner.csvTable(
            folder,
            "t",
            "k STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' HOUR",
            "a,5,2024-01-01 00:00:01",
            "b,3,2024-01-01 00:00:02",
            "a,4,2024-01-01 00:00:03");
    String query =
        "CREATE TABLE o WITH ('connector' = 'print') AS SELECT v, SUM(v) OVER (ORDER BY v) AS a,"
            + " ROW_NUMBER() OVER (ORDER BY ts) AS b, SUM(v * 2) OVER (PARTITION BY k ORDER BY ts) AS c,"
            + " VAR_POP(v) OVER (ORDER BY ts) AS d, STDDEV_SAMP(v) OVER (ORDER BY ts) AS e FROM t;";
    assertThat(SqlRunner.rows(table + query, 2))
        .containsExactly(
            "+I[3, 3, 2, 6, 1, 1]", "+I[4, 7, 3, 18, 0, 1]", "+I[5, 12, 1, 10, 0, null]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "LEAD(v) OVER (ORDER BY ts) | LEAD",
        "LAG(v, -1) OVER (ORDER BY ts) | offset",
        "SUM(v) OVER (PARTITION BY k) | ORDER BY",
        "SUM(v) OVER (ORDER BY ts, v) | exactly one column",
        "SUM(v) OVER (ORDER BY ts DESC) | ascending",
        "SUM(v) OVER (ORDER BY w ROWS 2 PRECEDING) | time attribute",
        "SUM(v) OVER (ORDER BY ts ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) | FOLLOWING",
        "SUM(v) OVER (ORDER BY ts RANGE INTERVAL '1' MONTH PRECEDING) | months"
      })
  void refusesByName(String call, String word) {
    assertThatThrownBy(() -> Planned.of("SELECT " + call + " FROM t"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("job.sql", word);
  }
}
