package dev.millrace.sql.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.graph.Program;
import dev.millrace.sql.SqlCompiler;
import dev.millrace.sql.SqlRunner;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatementsTest {
  private static final String SINK =
      "CREATE TABLE s (a INT, b STRING) WITH ('connector' = 'print');";

  private static List<String> rows(String script) {
    return SqlRunner.rows(script, 1);
  }

  private static String answers(String script) {
    return SqlRunner.compile(script, 1).answers();
  }

  @Test
  void insertsFillTheColumnsThatTheyName() {
    assertThat(
            rows(
                """
                CREATE TABLE p (a INT, c AS a + 1, d DATE, b STRING) PARTITIONED BY (d)
                  WITH ('connector' = 'print');
                BEGIN STATEMENT SET;
                INSERT INTO p (b, a) VALUES ('x', 1);
                INSERT INTO p PARTITION (d = '2020-01-02') SELECT 2, NULL;
                END;
                INSERT INTO p /*+ OPTIONS('print-identifier' = 'hinted') */ (a) (SELECT 3) -- done
                """))
        .containsExactly("+I[1, null, x]", "+I[2, 2020-01-02, null]", "hinted> +I[3, null, null]");
  }

  @Test
  void eachInsertSeesTheCatalogAndSettingsOfItsLine() {
    String insert = "INSERT INTO s SELECT n, CAST(TO_TIMESTAMP_LTZ(0, 3) AS STRING) FROM v;";
    assertThat(
            rows(
                SINK
                    + "CREATE VIEW v (n) AS SELECT 1;"
                    + insert
                    + "CREATE TEMPORARY VIEW v (n) AS SELECT 2;"
                    + "SET table.local-time-zone = Asia/Tokyo;"
                    + insert))
        .containsExactly("+I[1, 1970-01-01 00:00:00.000]", "+I[2, 1970-01-01 09:00:00.000]");
  }

  @Test
  void aViewReadsFromTheDatabaseThatWasInUseWhenItWasCreated() {
    assertThat(
            rows(
                SINK
                    + """
                    CREATE VIEW base AS SELECT 1 AS n;
                    CREATE VIEW v AS SELECT n FROM base;
                    CREATE DATABASE shop; USE shop;
                    CREATE VIEW base AS SELECT 2 AS n;
                    INSERT INTO default_database.s SELECT n, CURRENT_DATABASE() FROM default_database.v
                    """))
        .containsExactly("+I[1, shop]");
  }

  @Test
  void likeAndAlterDeriveATable() {
    assertThat(
            answers(
                """
                CREATE TABLE a (id INT PRIMARY KEY NOT ENFORCED, gone INT, twice AS id * 2)
                  WITH ('connector' = 'print', 'password' = 'hunter2', 'old' = '1');
                CREATE TABLE b (twice AS id * 3, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
                  WITH ('connector' = 'datagen') LIKE a (OVERWRITING GENERATED);
                ALTER TABLE b DROP gone;
                ALTER TABLE b ADD m MAP<STRING, ARRAY<ROW<x INT NOT NULL>>> COMMENT 'it''s' FIRST;
                ALTER TABLE b RESET ('old');
                ALTER TABLE b RENAME TO c;
                SHOW CREATE TABLE c
                """))
        .contains(
            """
            CREATE TABLE `default_catalog`.`default_database`.`c` (
              `m` MAP<STRING, ARRAY<ROW<`x` INT NOT NULL>>> COMMENT 'it''s',
              `id` INT NOT NULL,
              `twice` AS id * 3,
              `ts` TIMESTAMP(3),
              WATERMARK FOR `ts` AS ts,
              CONSTRAINT `PK_id` PRIMARY KEY (`id`) NOT ENFORCED
            )
            WITH (
              'connector' = 'datagen',
              'password' = '******'
            )
            """);
  }

  @Test
  void questionsAreAnsweredInFrames() {
    assertThat(
            answers(
                SINK
                    + "CREATE VIEW v AS TABLE s; SHOW TABLES NOT LIKE 's%'; DESC s; SHOW USER FUNCTIONS"))
        .isEqualTo(
            """
            +------------+
            | table name |
            +------------+
            |          v |
            +------------+
            1 row in set
            +------+--------+------+-----+--------+-----------+
            | name |   type | null | key | extras | watermark |
            +------+--------+------+-----+--------+-----------+
            |    a |    INT | TRUE |     |        |           |
            |    b | STRING | TRUE |     |        |           |
            +------+--------+------+-----+--------+-----------+
            2 rows in set
            Empty set
            """);
  }

  @Test
  void aBareSelectPrintsAFrame() {
    assertThat(
            SqlRunner.printed(
                "SELECT * FROM (VALUES (1, '日本'), (NULL, REPEAT('x', 40))) t (a, b) WHERE a IS NULL OR a = 1",
                2))
        .containsExactlyInAnyOrder(
            "+----+-------------+--------------------------------+",
            "| op |           a |                              b |",
            "+----+-------------+--------------------------------+",
            "| +I |           1 |                           日本 |",
            "| +I |      <NULL> | xxxxxxxxxxxxxxxxxxxxxxxxxxx... |",
            "+----+-------------+--------------------------------+",
            "2 rows in set");
  }

  @Test
  void explainRunsNothingAndCreatesNothing() {
    Program program =
        SqlRunner.compile(
            "EXPLAIN CREATE TABLE c WITH ('connector' = 'print') AS SELECT 1; SHOW TABLES", 1);
    assertThat(program.graph().nodes()).isEmpty();
    assertThat(program.answers()).contains("Write(c)").endsWith("Empty set\n");
  }

  @Test
  void overridesWinAndTuningIsNoted() {
    Program program =
        SqlCompiler.compile(
            "job.sql",
            """
            SET 'parallelism.default' = '4';
            SET 'state.checkpoints.num-retained' = '5';
            SET 'pipeline.name' = 'gone'; RESET 'pipeline.name';
            SET 'table.exec.mini-batch.enabled' = 'true'; SET 'state.backend.type' = 'rocksdb';
            SELECT 1
            """,
            Map.of("parallelism.default", "2"),
            Map.of());
    assertThat(program.settings())
        .isEqualTo(Map.of("parallelism.default", "2", "execution.checkpointing.num-retained", "5"));
    assertThat(program.notices())
        .satisfiesExactly(
            notice -> assertThat(notice).startsWith("job.sql:1:5: ").contains("wins"),
            notice ->
                assertThat(notice).contains("state.backend.type, table.exec.mini-batch.enabled"));
  }

  @Test
  void optionsReadVariablesThatStayOutOfThePlan() {
    String script =
        """
        CREATE TABLE s (a INT) WITH ('connector' = '${env:KIND}', 'print-identifier' = '${env:ID}');
        EXPLAIN INSERT INTO s VALUES (1); SHOW CREATE TABLE s
        """;
    Program program =
        SqlCompiler.compile("job.sql", script, Map.of(), Map.of("KIND", "print", "ID", "hunter2"));
    assertThat(program.answers()).contains("Write(s)", "${env:ID}").doesNotContain("hunter2");
  }

  @Test
  void joinsMayNameTheirCommonColumns() {
    assertThat(
            rows(
                SINK
                    + "INSERT INTO s SELECT k, v FROM (VALUES (1), (2)) l (k)"
                    + " JOIN (VALUES (2, 'x')) r (k, v) USING (k)"))
        .containsExactly("+I[2, x]");
  }
}
