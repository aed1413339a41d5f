package dev.millrace.sql.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.sql.SqlRunner;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinQueriesTest {
  private static final String COLUMNS =
      "id INT, k INT, v INT, ts TIMESTAMP(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '90' DAY";
  private static final String SAME_WINDOW =
      "a.window_start = b.window_start AND a.window_end = b.window_end";

  private String tables;

  @BeforeEach
  void createTables(@TempDir Path folder) {
    tables =
        SqlRunner.csvTable(
                folder,
                "a",
                COLUMNS,
                "1,1,5,2023-01-31 00:00:00",
                "2,2,6,2023-01-31 00:00:30",
                "3,,7,2023-01-31 00:01:00")
            + SqlRunner.csvTable(
                folder,
                "b",
                COLUMNS,
                "7,1,5,2023-01-31 00:00:10",
                "8,1,9,2023-02-28 00:00:00",
                "9,,1,2023-03-01 00:00:00")
            + """
            CREATE VIEW wa AS SELECT * FROM TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '1' MINUTE);
            CREATE VIEW wb AS SELECT * FROM TUMBLE(TABLE b, DESCRIPTOR(ts), INTERVAL '1' MINUTE);
            CREATE VIEW latest AS SELECT id, k, v, ts FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS n FROM b) WHERE n = 1;
            CREATE VIEW early AS SELECT id, k, ts FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) AS n FROM a) WHERE n = 1;
            CREATE VIEW high AS SELECT * FROM latest WHERE v > 5;
            CREATE TABLE sink (x INT, y INT) WITH ('connector' = 'print');
            INSERT INTO sink
            """;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Join         | 1, 8; 2, null; 3, null | a LEFT JOIN b ON a.k = b.k AND a.v < b.v
          Join         | 1, 7; 1, 8; 3, 9       | a JOIN b ON a.k IS NOT DISTINCT FROM b.k
          Join         | 1, 7; 1, 8             | a JOIN b ON a.k = b.k AND b.ts > a.ts
          IntervalJoin | 1, 7                   | a JOIN b ON b.ts > a.ts AND a.ts + INTERVAL '10' SECOND >= b.ts
          IntervalJoin | 1, 7; 1, 8; 2, 8; 3, 8 | a JOIN b ON b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' MONTH
          IntervalJoin | 1, 7; 1, 8             | a JOIN b ON a.k = b.k AND a.pt BETWEEN b.pt - INTERVAL '1' DAY AND b.pt + INTERVAL '1' DAY
          WindowJoin   | 1, 7; 2, 7; 3, null    | wa a LEFT JOIN wb b ON SAME_WINDOW
          TemporalJoin | 1, 1; 2, 2; 3, null    | a LEFT JOIN early FOR SYSTEM_TIME AS OF a.ts b ON b.k = a.k
          TemporalJoin | 1, null; 2, 7; 3, null | a LEFT JOIN latest FOR SYSTEM_TIME AS OF a.ts b ON b.k = a.k - 1
          """)
  void choosesTheKindOfJoin(String operator, String rows, String from) {
    String script = tables + "SELECT a.id, b.id FROM " + from.replace("SAME_WINDOW", SAME_WINDOW);
    assertThat(SqlRunner.compile(script, 1).graph().nodes())
        .map(Node::name)
        .anyMatch(name -> name.startsWith(operator));
    assertThat(SqlRunner.rows(script, 3))
        .containsExactly(("+I[" + rows.replace("; ", "];+I[") + "]").split(";"));
  }

  @Test
  void notInFollowsNullsOnEitherSide() {
    String query = tables + "SELECT id, v FROM a WHERE k NOT IN (SELECT k FROM b WHERE id < %d)";
    assertThat(SqlRunner.rows(query.formatted(0), 2)).hasSize(3);
    assertThat(SqlRunner.rows(query.formatted(9), 2)).containsExactly("+I[2, 6]");
    assertThat(SqlRunner.rows(query.formatted(10), 2)).isEmpty();
  }

  @Test
  void notInLooksUpExpressionsAndRows() {
    for (String test :
        List.of("k * 2 NOT IN (SELECT CAST(k + 1 AS BIGINT)", "(k, v) NOT IN (SELECT k, v")) {
      String script = tables + "SELECT id, v FROM a WHERE " + test + " FROM b WHERE id < 9)";
      assertThat(SqlRunner.compile(script, 1).graph().states())
          .map(StateSpec::id)
          .anyMatch(id -> id.startsWith("sink/join/a+b/"));
      assertThat(SqlRunner.rows(script, 2)).contains("+I[2, 6]").doesNotContain("+I[1, 5]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          processing-time temporal join | a JOIN latest FOR SYSTEM_TIME AS OF a.pt b ON a.k = b.k
          primary key                   | a JOIN b FOR SYSTEM_TIME AS OF a.ts ON a.k = b.k
          primary key                   | a JOIN latest FOR SYSTEM_TIME AS OF a.ts b ON a.v = b.v
          filter is not allowed         | a JOIN high FOR SYSTEM_TIME AS OF a.ts b ON a.k = b.k
          update and delete changes     | a JOIN latest b ON a.ts BETWEEN b.ts AND b.ts + INTERVAL '1' DAY
          """)
  void refuses(String cause, String from) {
    assertThatThrownBy(() -> SqlRunner.compile(tables + "SELECT a.id, b.id FROM " + from, 1))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void saysWhatAnEditMeans() {
    String before = "SELECT a.id, a.v + b.id FROM a JOIN b ON a.k = b.k AND a.id < b.id";
    assertThat(edit(before, "SELECT b.id, a.id FROM a JOIN b ON b.k = a.k WHERE b.v > 1"))
        .isEqualTo(new StateSpec.Verdict(true, "the stored left rows are kept without a.v"));
    assertThat(edit(before, "SELECT a.id, b.v FROM a JOIN b ON a.k = b.k"))
        .isEqualTo(
            new StateSpec.Verdict(
                true,
                "the stored left rows are kept without a.v; the stored right rows get NULL for b.v; the stored right rows are kept without b.id"));
    assertThat(
            edit(before, "SELECT a.id, b.id FROM a JOIN b ON a.k = b.k AND a.id < b.v")
                .explanation())
        .isEqualTo("the query now needs b.v, which was never stored with the right rows");
    String updating = "SELECT a.v, b.v FROM a JOIN latest b ON a.k = b.k AND a.v %s b.v";
    StateSpec.Verdict verdict = edit(updating.formatted("<"), updating.formatted(">"));
    assertThat(verdict.kept()).isFalse();
    assertThat(verdict.explanation()).contains("was a.v < b.v and is now a.v > b.v");
  }

  @Test
  void keepsUpdatingRowsWithFewerColumns() {
    String query = "SELECT a.id, %s FROM a LEFT JOIN latest b ON a.k = b.k";
    assertThat(edit(query.formatted("b.id + b.v"), query.formatted("b.v")))
        .isEqualTo(new StateSpec.Verdict(true, "the stored right rows are kept without b.id"));
  }

  private StateSpec.Verdict edit(String before, String after) {
    assertThat(joinState(after).id()).isEqualTo(joinState(before).id());
    return joinState(after).check().apply(joinState(before).schema());
  }

  private StateSpec joinState(String query) {
    List<StateSpec> states = SqlRunner.compile(tables + query, 1).graph().states();
    return states.stream().filter(state -> state.id().contains("/join/")).findFirst().orElseThrow();
  }
}
