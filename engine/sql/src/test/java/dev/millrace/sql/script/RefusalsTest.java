package dev.millrace.sql.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.millrace.api.RefusedException;
import dev.millrace.sql.SqlCompiler;
import dev.millrace.sql.parser.ScriptException;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest {
  private static final String TABLES =
      """
      CREATE TABLE t (id INT, name STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen');
      CREATE TABLE s (id INT NOT NULL, name STRING) WITH ('connector' = 'print');
      """;

  private static ScriptException refusal(String script) {
    return catchThrowableOfType(
        ScriptException.class,
        () -> SqlCompiler.compile("job.sql", script, Map.of(), Map.of("PW", "hunter2")));
  }

  /** A § marks the place that the refusal must point at. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT id §FORM t | Did you mean 'FROM'?
          SELECT §COUNTT(*) FROM t | Did you mean 'COUNT'?
          CREATE TABLE §x (a INT) WITH ('conector' = 'print'); INSERT INTO x SELECT 1 | Is 'conector' meant
          CREATE DATABASE sales; ALTER DATABASE sales SET ('a' = 'b'); ALTER DATABASE §sale SET ('a' = 'b') | Did you mean 'sales'?
          SELECT id, §FROM t | Remove the comma
          SELECT id, §value FROM t | write `value`
          SELECT t.§value FROM t | write `value`
          SELECT id FROM t WHERE name = §"x" | single quotes
          SELECT id FROM t WHERE name = §‘x’ | smart
          SELECT id FROM t WHERE name = §'x | never closed
          SELECT id FROM t §/* open | never closed
          SELECT (id + 1 §FROM t | Expected ')'
          SELECT id FROM t WHERE§ | Expected an expression
          SELECT id FROM t §CREATE TABLE x (a INT) | with ';'
          CREATE §TABEL x (a INT) | Did you mean 'TABLE'?
          CREATE TABLE x (a INT §b INT) | Expected ',' or ')'
          CREATE TABLE x (a §STRNG) | Did you mean 'STRING'?
          CREATE TABLE x (a DECIMAL(§40, 2)) | from 1 to 38
          CREATE TABLE x (a INT, §a INT) | named twice
          CREATE TABLE x (a INT, PRIMARY KEY (a)§) | NOT ENFORCED
          CREATE TABLE x (a INT, b AS §SUM(a)) | its own row
          CREATE TABLE x (a TIMESTAMP, WATERMARK FOR §a AS a) | from 0 to 3
          CREATE TABLE x (§id INT) LIKE t | has the column 'id' already
          CREATE TABLE x (a INT) WITH (§'path' = '${env:NOPE}') | NOPE, which is not set
          CREATE TABLE §t (a INT) | already
          ALTER §FUNCTION f AS 'a.B' | not supported
          DROP VIEW §t | is a table
          CREATE VIEW v AS SELECT 1; ALTER VIEW v AS SELECT * FROM §v; SELECT * FROM v | reads itself
          CREATE VIEW v AS §SELECT * FROM t; ALTER TABLE t DROP name; SELECT * FROM v | 'name' of the view
          SELECT * FROM §tt | Did you mean 't'?
          SELECT * FROM §shop.t | no database named 'shop'
          SELECT §nmae FROM t | Did you mean 'name'?
          SELECT id + 1 AS k FROM t GROUP BY §k | Repeat its expression
          SELECT §UPER(name) FROM t | Did you mean 'UPPER'?
          SELECT §id, COUNT(*) FROM t | Add it to GROUP BY
          SELECT id FROM t /*+ OPTIONS(§'number-of-row' = '1') */ | Did you mean 'number-of-rows'?
          SELECT /*+ §STATE_TTL('u' = '1d') */ COUNT(*) FROM t | not in this FROM clause
          INSERT INTO s §SELECT id FROM t | takes 2
          INSERT INTO s SELECT §name, id FROM t | 'id' of 's' is INT
          INSERT INTO s (§name) VALUES ('a') | 'id' of 's' is NOT NULL
          INSERT INTO s (id, §nme) VALUES (1, 'a') | Did you mean 'name'?
          INSERT §OVERWRITE s VALUES (1, 'a') | Use INSERT INTO
          SELECT * FROM §HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '1' DAY) | lacks its argument SIZE
          SELECT * FROM §TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MONTH) | constant interval
          SELECT * FROM §TUMBLE(TABLE t, DESCRIPTOR(id), INTERVAL '1' DAY) | no timestamp
          SELECT §TUMBLE_END(ts, INTERVAL '1' DAY) FROM t | Add GROUP BY TUMBLE
          SET §'table.exec.state.tll' = '1h' | Did you mean 'table.exec.state.ttl'?
          SET §'execution.runtime-mode' = 'batch' | not supported
          SET §'table.local-time-zone' = 'Europe/Berln' | Did you mean 'Europe/Berlin'?
          SET §'parallelism.default' = '0' | from 1 to
          """)
  void namesThePlaceAndTheMend(String marked, String words) {
    assertThat(refusal(TABLES + marked.replace("§", "")))
        .hasMessageStartingWith("job.sql:3:" + (marked.indexOf('§') + 1) + ": ")
        .hasMessageContaining(words);
  }

  @Test
  void showsTheLineWithACaretWhateverTheLineEnds() {
    assertThat(refusal("\uFEFF-- one\r\n\r\tSELECT nothing;\r\n"))
        .hasMessage(
            "job.sql:3:9: There is no column named 'nothing'.\n   SELECT nothing;\n          ^");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'password' = 'hunter2' 'a' = 'b'",
        "'password' 'hunter2'",
        "'password' = hunter2",
        "\"password\" = \"hunter2\"",
        "'password' = 'hunter2",
        "'password' =\n 'hunter2' oops",
        "'url' = 'jdbc:x://me:hunter2@host', 'connector' = 'none'",
        "'url' = 'jdbc:x://host?user=me&password=hunter2', 'connector' = 'none'",
        "'connector' = '${env:PW}'",
        "'connector' = 'filesystem', 'format' = 'csv', 'path' = '/missing/${env:PW}'"
      })
  void showsNoSecret(String options) {
    assertThat(refusal("CREATE TABLE x (a INT) WITH (" + options + "); SELECT * FROM x"))
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void refusesAnUnknownOverride() {
    assertThatThrownBy(
            () ->
                SqlCompiler.compile(
                    "job.sql", "SELECT 1", Map.of("paralelism.default", "2"), Map.of()))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("Did you mean 'parallelism.default'?");
  }

  @Test
  void aScriptWithAWordMissingPlansOrIsRefusedForAKnownCause() {
    String[] words =
        """
        CREATE TABLE x ( a ROW < b INT > , c AS a . b + 1 ) WITH ( 'connector' = 'datagen' ) ;
        INSERT INTO s SELECT CAST ( COUNT ( * ) AS INT ) , MAX ( name ) FROM TUMBLE ( TABLE t ,
        DESCRIPTOR ( ts ) , INTERVAL '1' DAY ) WHERE id IN ( 1 , 2 ) GROUP BY window_start , window_end
        """
            .split("\\s+");
    Random random = new Random(7);
    int refused = 0;
    for (int missing = 0; missing < words.length; missing++) {
      String[] broken = words.clone();
      broken[missing] = random.nextBoolean() ? "" : words[random.nextInt(words.length)];
      ScriptException refusal = refusal(TABLES + String.join(" ", broken));
      if (refusal != null) {
        assertThat(refusal.getSuppressed()).as(refusal.getMessage()).isEmpty();
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(words.length / 2);
  }
}
