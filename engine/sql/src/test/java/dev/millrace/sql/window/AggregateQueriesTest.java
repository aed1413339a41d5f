package dev.millrace.sql.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.sql.SqlRunner;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AggregateQueriesTest {
  private static final String TUMBLE = " FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)";
  private static final String SESSION =
      " FROM SESSION(TABLE t PARTITION BY k, DESCRIPTOR(ts), INTERVAL '30' SECOND)";
  private static final String BY_WINDOW = " GROUP BY window_start, window_end";

  private String table = "";

  @BeforeEach
  void writeTable(@TempDir Path folder) {
    table =
        SqlRunner.csvTable(
            folder,
            "t",
            "k STRING, n INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '5' MINUTE",
            "a,1,2024-01-01 00:00:10",
            "a,,2024-01-01 00:00:35",
            "b,4,2024-01-01 00:00:50",
            "a,2,2024-01-01 00:01:00");
  }

  private String script(String query) {
    return table + "CREATE TABLE out_ WITH ('connector' = 'print') AS " + query + ";";
  }

  private List<String> rows(String query) {
    List<String> rows = SqlRunner.rows(script(query), 1);
    assertThat(SqlRunner.rows(script(query), 3)).isEqualTo(rows);
    return rows;
  }

  private StateSpec state(String query) {
    List<StateSpec> states = SqlRunner.compile(script(query), 1).graph().states();
    return states.get(states.size() - 1);
  }

  private StateSpec.Verdict edit(String before, String after) {
    StateSpec stored = state(before);
    StateSpec edited = state(after);
    assertThat(edited.id()).isEqualTo(stored.id());
    return edited.check().apply(stored.schema());
  }

  @Test
  void groupingSetsMayRepeatAndAggregateTheirKeys() {
    assertThat(
            rows("SELECT k, GROUPING(k) g, MAX(k) m FROM t GROUP BY GROUPING SETS ((k), (k), ())"))
        .containsExactly(
            "+I[a, 0, a]", "+I[a, 0, a]", "+I[b, 0, b]", "+I[b, 0, b]", "+I[null, 1, b]");
  }

  @Test
  void windowColumnsCanBeFilteredAndAggregated() {
    assertThat(
            rows(
                "SELECT SUM(n) s, MAX(window_time) m"
                    + TUMBLE
                    + " WHERE MINUTE(window_start) = 0"
                    + BY_WINDOW))
        .containsExactly("+I[5, 2024-01-01T00:00:59.999]");
  }

  @Test
  void aWindowsResultsAreGroupedAgainIntoInserts() {
    String counts = "SELECT window_start, window_end, COUNT(*) c" + TUMBLE + BY_WINDOW + ", k";
    assertThat(SqlRunner.printed(script("SELECT MAX(c) m FROM (" + counts + ")" + BY_WINDOW), 1))
        .containsExactly("+I[2]", "+I[1]");
  }

  @Test
  void filteredRowsBridgeNoSessions() {
    assertThat(rows("SELECT k, SUM(n) s" + SESSION + BY_WINDOW + ", k"))
        .containsExactly("+I[a, 3]", "+I[b, 4]");
    assertThat(rows("SELECT k, SUM(n) s" + SESSION + " WHERE n > 0" + BY_WINDOW + ", k"))
        .containsExactly("+I[a, 1]", "+I[a, 2]", "+I[b, 4]");
  }

  @Test
  void sessionsCanBeGroupedByOtherKeys() {
    assertThat(rows("SELECT n, SECOND(window_start) s" + SESSION + BY_WINDOW + ", n"))
        .containsExactly("+I[1, 10]", "+I[2, 10]", "+I[4, 50]", "+I[null, 10]");
  }

  @Test
  void olderSessionsTakeExpressionsAsKeys() {
    assertThat(
            rows(
                "SELECT UPPER(k) u, APPROX_COUNT_DISTINCT(n) c FROM t"
                    + " GROUP BY UPPER(k), SESSION(ts, INTERVAL '30' SECOND)"))
        .containsExactly("+I[A, 2]", "+I[B, 1]");
  }

  @Test
  void processingTimeWindowsCloseWithTheInput() {
    String counts =
        "WITH p AS (SELECT k, PROCTIME() AS pt FROM t) SELECT SUM(c) total FROM (SELECT COUNT(*) c"
            + " FROM TUMBLE(TABLE p, DESCRIPTOR(pt), INTERVAL '1' DAY)"
            + BY_WINDOW
            + ", k)";
    assertThat(rows(counts)).containsExactly("+I[4]");
  }

  @Test
  void buildsJson() {
    assertThat(
            SqlRunner.rows(
                script(
                    "SELECT JSON_ARRAYAGG(n) a, JSON_ARRAYAGG(k NULL ON NULL) b,"
                        + " JSON_ARRAYAGG(JSON_ARRAY(n)) c,"
                        + " JSON_OBJECTAGG(KEY CAST(SECOND(ts) AS STRING) VALUE n) d"
                        + " FROM t WHERE k = 'a'"),
                1))
        .containsExactly(
            "+I[[1,2], [\"a\",\"a\",\"a\"], [[1],[],[2]], {\"0\":2,\"10\":1,\"35\":null}]");
    assertThatThrownBy(() -> rows("SELECT JSON_OBJECTAGG(KEY k VALUE n) o FROM t"))
        .isInstanceOf(MillraceException.class)
        .hasMessageContaining("'a' twice");
  }

  @Test
  void refusesWhatItCannotCompute() {
    assertThatThrownBy(() -> rows("SELECT ARRAY_AGG(n ORDER BY ts) a FROM t"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("ORDER BY");
    assertThatThrownBy(() -> rows("SELECT MAX(ARRAY[n]) a FROM t"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("MAX");
    assertThatThrownBy(
            () ->
                rows(
                    "SELECT COUNT(*) c FROM t GROUP BY HOP(ts, INTERVAL '0.001' SECOND, INTERVAL '99' DAY)"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("limit is a million");
  }

  @Test
  void harmlessEditsKeepState() {
    String query = "SELECT k, n, SUM(n) s, MIN(ts) m FROM t GROUP BY k, n";
    assertThat(edit(query, "SELECT SUM(n) x, k AS y, MIN(ts) m FROM t WHERE n > 0 GROUP BY n, k"))
        .isEqualTo(StateSpec.Verdict.UNCHANGED);
    StateSpec.Verdict added =
        edit(query, "SELECT k, MIN(ts) m, COUNT(DISTINCT n + 1) c, SUM(n) s FROM t GROUP BY k, n");
    assertThat(added.kept()).isTrue();
    assertThat(added.explanation()).contains("COUNT(DISTINCT t.n + 1)", "starts empty");
  }

  @Test
  void otherEditsLoseIt() {
    String query = "SELECT SUM(n) s" + TUMBLE + BY_WINDOW;
    StateSpec.Verdict replaced = edit(query, query.replace("SUM(n)", "SUM(n * 2)"));
    assertThat(replaced.kept()).isFalse();
    assertThat(replaced.explanation()).contains("SUM(t.n)", "replaced by SUM(t.n * 2)");
    StateSpec.Verdict resized = edit(query, query.replace("'1' MINUTE", "'2' MINUTE"));
    assertThat(resized.kept()).isFalse();
    assertThat(resized.explanation()).contains("TUMBLE(t.ts, 1m)", "TUMBLE(t.ts, 2m)");
  }
}
