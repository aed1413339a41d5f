package dev.millrace.sql.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.graph.Node;
import dev.millrace.sql.SqlRunner;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankQueriesTest {
  private String tables;

  @BeforeEach
  void createTables(@TempDir Path folder) {
    tables =
        SqlRunner.csvTable(
                folder,
                "t",
                "id INT, k INT, v INT, ts TIMESTAMP(3), pt AS PROCTIME(),"
                    + " WATERMARK FOR ts AS ts - INTERVAL '1' HOUR",
                "1,2,30,2024-01-01 00:00:20",
                "2,2,,2024-01-01 00:00:10",
                "3,2,10,2024-01-01 00:01:10",
                "4,2,20,2024-01-01 00:01:10")
            + """
            CREATE VIEW w AS SELECT * FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE);
            CREATE TABLE sink (id INT) WITH ('connector' = 'print');
            INSERT INTO sink
            """;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TopN        | 2 3 | t | ORDER BY v                     | n < 3
          TopN        | 3 4 | t | ORDER BY v NULLS LAST          | 2 >= n
          TopN        | 3   | t | ORDER BY v DESC                | n > 1 AND n <= 3.5 AND id <> 4
          TopN        | 1 3 | t | ORDER BY v DESC                | n IN (1, 3)
          TopN        | 1 4 | t | PARTITION BY k ORDER BY v DESC | n <= k
          TopN        | 3 4 | t | ORDER BY pt DESC               | n <= 2
          TopOne      | 1   | t | ORDER BY v DESC                | n = 1
          TopOne      | 4   | t | ORDER BY ts DESC               | n = 1
          TopOne      | 4   | t | ORDER BY pt DESC               | n = 1
          EarliestRow | 2   | t | ORDER BY ts                    | n = 1
          FirstRows   | 1   | t | ORDER BY pt                    | n = 1
          WindowTopN  | 1 4 | w | PARTITION BY window_start, window_end ORDER BY ts DESC | n = 1
          WindowTopN  | 2 3 | w | PARTITION BY window_start, window_end ORDER BY ts      | n = 1
          """)
  void choosesTheOperator(String operator, String ids, String from, String over, String where) {
    String script =
        tables
            + "SELECT id FROM (SELECT *, ROW_NUMBER() OVER (%s) AS n FROM %s) WHERE %s"
                .formatted(over, from, where);
    assertThat(SqlRunner.compile(script, 1).graph().nodes())
        .map(Node::name)
        .anyMatch(name -> name.startsWith(operator));
    assertThat(SqlRunner.rows(script, 1)).containsExactly(rows(ids));
  }

  @Test
  void sortsAndLimits() {
    assertThat(SqlRunner.printed(tables + "SELECT id FROM t ORDER BY ts, v DESC", 1))
        .containsExactly(rows("2 1 4 3"));
    assertThat(SqlRunner.printed(tables + "SELECT id FROM t ORDER BY pt", 1))
        .containsExactly(rows("1 2 3 4"));
    assertThat(SqlRunner.printed(tables + "SELECT id FROM t LIMIT 2 OFFSET 1", 1))
        .containsExactly(rows("2 3"));
    assertThat(SqlRunner.rows(tables + "SELECT id FROM t ORDER BY v LIMIT 2 OFFSET 1", 3))
        .containsExactly(rows("3 4"));
    assertThat(SqlRunner.rows(tables + "SELECT id FROM t ORDER BY v LIMIT 0", 1)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          non-time-attribute | SELECT id FROM t ORDER BY v
          Add a LIMIT        | SELECT id FROM t ORDER BY v OFFSET 1 ROWS
          Use ROW_NUMBER     | SELECT id FROM (SELECT *, RANK() OVER (ORDER BY v) n FROM t) WHERE n < 3
          rank end           | SELECT id FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY v) n FROM t) WHERE n > 3
          """)
  void refuses(String cause, String query) {
    assertThatThrownBy(() -> SqlRunner.compile(tables + query, 1))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(cause);
  }

  private static String[] rows(String ids) {
    return ids.replaceAll("\\d+", "+I[$0]").split(" ");
  }
}
