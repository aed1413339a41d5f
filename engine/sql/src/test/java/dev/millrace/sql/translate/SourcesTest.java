package dev.millrace.sql.translate;

import static dev.millrace.sql.SqlRunner.csvTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.runtime.graph.Node;
import dev.millrace.sql.SqlRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SourcesTest {
  private static final String PRINT = "CREATE TABLE p (s STRING) WITH ('connector' = 'print');";

  @TempDir Path folder;

  @Test
  void insertsShareOneSourceThatReadsOnlyTheirColumns() {
    String script =
        csvTable(folder, "t", "a STRING, b STRING, c STRING, d AS c || '!', e STRING", "1,2,3,4")
            + PRINT
            + "INSERT INTO p SELECT a FROM t; INSERT INTO p SELECT d FROM t;";
    assertThat(names(script))
        .filteredOn(n -> n.startsWith("Read"))
        .containsExactly("Read(t: a, c)");
    assertThat(SqlRunner.rows(script, 2)).containsExactly("+I[1]", "+I[3!]");
  }

  @Test
  void readsMetadataAndAComputedEventTime() {
    String columns =
        "f STRING METADATA FROM 'file.name' VIRTUAL, n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 3),"
            + " WATERMARK FOR ts AS ts - INTERVAL '1' SECOND";
    String script =
        csvTable(folder, "t", columns, "1000", "2000", "61000")
            + PRINT
            + """
            INSERT INTO p SELECT f || ' ' || CAST(COUNT(*) AS STRING)
            FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
            GROUP BY f, window_start, window_end;
            """;
    assertThat(SqlRunner.rows(script, 2)).containsExactly("+I[t.csv 1]", "+I[t.csv 2]");
  }

  @Test
  void failsOnANullEventTimeEvenIfTheQueryIgnoresIt() {
    String script =
        csvTable(folder, "t", "s STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts", "a,")
            + PRINT
            + "INSERT INTO p SELECT s FROM t;";
    assertThatThrownBy(() -> SqlRunner.rows(script, 1))
        .hasMessageContaining("rowtime field 'ts' of table 't' is null");
  }

  @Test
  void aCastMakesAnOrdinaryTimestampOfTheEventTime() {
    String script =
        csvTable(folder, "t", "s STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts")
            + PRINT
            + "INSERT INTO p SELECT s FROM (SELECT s, CAST(ts AS TIMESTAMP(3)) AS c FROM t) ORDER BY c";
    assertThatThrownBy(() -> names(script)).hasMessageContaining("time attribute");
    assertThat(names(script.replace("CAST(ts AS TIMESTAMP(3))", "ts"))).contains("Write(p)");
  }

  @Test
  void runsASourceAtItsOwnParallelism() {
    String script =
        csvTable(folder, "t", "s STRING", "a", "b")
            + PRINT
            + "INSERT INTO p SELECT s FROM t /*+ OPTIONS('scan.parallelism' = '2') */;";
    assertThat(SqlRunner.compile(script, 3).graph().nodes().get(0).parallelism()).isEqualTo(2);
    assertThat(SqlRunner.rows(script, 3)).containsExactly("+I[a]", "+I[b]");
    assertThatThrownBy(() -> SqlRunner.compile(script.replace("'2'", "'0'"), 1))
        .hasMessageContaining("'scan.parallelism' of table 't' is '0'");
  }

  @Test
  void keepsTheChangesOfSeveralFilesInOrder() throws IOException {
    String event = "{\"op\":\"%s\",\"before\":{\"s\":\"v%d\"},\"after\":{\"s\":\"v%d\"}}";
    for (int file = 0; file < 4; file++) {
      Files.write(
          folder.resolve(file + ".json"),
          IntStream.range(file * 5000, (file + 1) * 5000)
              .mapToObj(i -> event.formatted(i == 0 ? "c" : "u", i - 1, i))
              .toList());
    }
    String script =
        "CREATE TABLE t (s STRING, ts AS TO_TIMESTAMP_LTZ(CHAR_LENGTH(s), 0), WATERMARK FOR ts AS ts)"
            + " WITH ('connector' = 'filesystem', 'format' = 'debezium-json',"
            + " 'path' = '%s');".formatted(folder)
            + PRINT
            + "INSERT INTO p SELECT s FROM t;";
    assertThat(SqlRunner.rows(script, 3)).containsExactly("+I[v19999]");
  }

  @Test
  void computedValuesAreOneSourceInTheirOrder() {
    String script = PRINT + "INSERT INTO p VALUES ('c'), (UPPER('b')), (CAST(NULL AS STRING));";
    assertThat(names(script)).filteredOn(name -> name.startsWith("Values")).hasSize(1);
    assertThat(SqlRunner.printed(script, 1)).containsExactly("+I[c]", "+I[B]", "+I[null]");
  }

  @Test
  void computesARepeatedSubPlanOnce() {
    String script =
        csvTable(folder, "t", "s STRING", "a", "a")
            + PRINT
            + "CREATE VIEW v AS SELECT s FROM t GROUP BY s HAVING COUNT(*) > 1;"
            + "INSERT INTO p SELECT s FROM v UNION ALL SELECT UPPER(s) FROM v;";
    assertThat(names(script)).filteredOn(name -> name.startsWith("GroupAggregate")).hasSize(1);
    assertThat(SqlRunner.rows(script, 2)).containsExactly("+I[A]", "+I[a]");
  }

  @Test
  void aTableMayHaveItsOwnIdleTimeout() {
    String script =
        """
        SET 'table.exec.source.idle-timeout' = '1 s';
        CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'scan.watermark.idle-timeout' = '1 min',
          'scan.watermark.emit.strategy' = 'on-event');
        SELECT * FROM t;
        """;
    Node.Read read = (Node.Read) SqlRunner.compile(script, 1).graph().nodes().get(0);
    assertThat(read.idleTimeoutMillis()).isEqualTo(60_000);
  }

  private static List<String> names(String script) {
    return SqlRunner.compile(script, 1).graph().nodes().stream().map(Node::name).toList();
  }
}
