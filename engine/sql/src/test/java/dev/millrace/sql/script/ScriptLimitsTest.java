package dev.millrace.sql.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.sql.SqlRunner;
import dev.millrace.sql.parser.ScriptException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScriptLimitsTest {
  private static final String INSERT =
      """
      CREATE TABLE t (id INT) WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence',
        'fields.id.start' = '1', 'fields.id.end' = '2');
      CREATE TABLE s WITH ('connector' = 'print') AS
      """;

  private static String join(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  private static List<String> rows(String query) {
    return SqlRunner.rows(INSERT + query, 1);
  }

  private static void assertRefused(String query, String words) {
    assertThatThrownBy(() -> SqlRunner.compile(INSERT + query, 1))
        .isInstanceOf(ScriptException.class)
        .hasMessageContaining(words);
  }

  @Test
  void wideQueriesRun() {
    assertThat(rows("SELECT " + join(500, ",", i -> "id + " + i) + " FROM t WHERE id = 1"))
        .containsExactly("+I[" + join(500, ", ", i -> "" + (i + 1)) + "]");
    assertThat(rows("SELECT id FROM t WHERE id IN (" + join(5000, ",", i -> "" + 2 * i) + ")"))
        .containsExactly("+I[2]");
    String days = join(5000, ",", i -> "'" + (1000 + i) + "-01-02'");
    assertThat(
            rows(
                "SELECT id FROM t WHERE TO_DATE('2020-01-0' || CAST(id AS STRING)) IN ("
                    + days
                    + ")"))
        .containsExactly("+I[2]");
    String branches = join(200, " ", i -> "WHEN id = " + (200 - i) + " THEN " + i);
    assertThat(rows("SELECT CASE " + branches + " END FROM t"))
        .containsExactly("+I[198]", "+I[199]");
  }

  @Test
  void nestingUpToTheLimitRuns() {
    assertThat(rows("SELECT " + "(".repeat(100) + "id" + " + 1)".repeat(100) + " FROM t"))
        .containsExactly("+I[101]", "+I[102]");
  }

  @Test
  void whatIsTooDeepOrTooLongIsRefused() {
    assertRefused("SELECT " + "(".repeat(50_000) + "1" + ")".repeat(50_000), "more than 100 deep");
    assertRefused("SELECT 1" + " + 1".repeat(50_000), "more than 2000 operators");
    assertRefused("SELECT " + "NOT ".repeat(50_000) + "TRUE", "more than 2000 operators");
    assertRefused("SELECT 1" + " UNION SELECT 1".repeat(5_000), "more than 1000 SELECTs");
    assertRefused("SELECT CAST(NULL AS " + "ARRAY<".repeat(1_000) + ")", "more than 100 deep");
    assertRefused("SELECT 1" + " ".repeat(1_000_000), "the limit is 1000000");
  }

  @Test
  void whatDoublesAtEachStepIsRefused() {
    String views =
        join(30, "", i -> ", v%d AS (TABLE v%d UNION ALL TABLE v%2$d)".formatted(i + 1, i));
    assertRefused("WITH v0 AS (TABLE t)" + views + " SELECT * FROM v30", "more than 10000 parts");
    String branches = " WHEN 1 THEN 2 WHEN 2 THEN 1 END";
    assertRefused("SELECT " + "CASE ".repeat(40) + "1" + branches.repeat(40), "500000 terms");
    assertRefused(
        "SELECT 1 FROM t GROUP BY CUBE(" + join(30, ",", i -> "id + " + i) + ")",
        "4096 grouping sets");
  }
}
