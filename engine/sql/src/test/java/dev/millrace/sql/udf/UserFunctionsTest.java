package dev.millrace.sql.udf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.functions.ScalarFunction;
import dev.millrace.api.table.functions.UserDefinedFunction;
import dev.millrace.sql.SqlRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserFunctionsTest {
  @TempDir Path folder;

  private String script(String statements) {
    return Arrays.stream(Samples.class.getDeclaredClasses())
            .filter(UserDefinedFunction.class::isAssignableFrom)
            .map(
                type ->
                    "CREATE FUNCTION `%s` AS '%s' LANGUAGE JAVA;"
                        .formatted(
                            type.getSimpleName().replace("Describe", "Tell"), type.getName()))
            .collect(Collectors.joining())
        + SqlRunner.csvTable(
            folder,
            "t",
            "k STRING, n INT, s STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts",
            "a,1,x yy,2024-01-01 00:00:01",
            "a,2,,2024-01-01 00:00:06",
            "b,2,zzz,2024-01-01 00:00:07",
            "a,2,w,2024-01-01 00:00:21")
        + statements.replaceFirst(
            "SELECT|VALUES", "CREATE TABLE o WITH ('connector' = 'print') AS $0");
  }

  private String rows(String statements) {
    return String.join("", SqlRunner.rows(script(statements), 2)).replace("+I", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT tell(n), TELL(n + 5000000000), tell(k, n, 3), tell(k), tell(ts), tell() FROM t WHERE k = 'b' | [int 2, long 5000000002, b[2, 3], b[], hour 0, nothing]
      SELECT tell(CAST(NULL AS INT)), tell(CAST(1 AS TINYINT)), default_database.tell(NULL) | [int null, int 1, int null]
      VALUES (tell(1)), (tell(2)) | [int 1][int 2]
      SELECT classof(n), classof(ARRAY[k]), half(n + 1), same(n) + 1, UPPER(same(k)) FROM t WHERE k = 'b' | [Integer, String[], 1.50, 3, B]
      SELECT pack(k, n).name, pack(k, n).sizes[2], pack(pack(k, n)) FROM t WHERE k = 'b' | [b, 2, 2]
      SELECT tell(n), COUNT(*) FROM t WHERE tell(k) = 'a[]' GROUP BY tell(n) | [int 1, 1][int 2, 2]
      SELECT CASE WHEN n > 1 THEN inverse(n) END FROM t WHERE k = 'a' | [12][12][null]
      CREATE TEMPORARY SYSTEM FUNCTION md5 AS 'dev.millrace.sql.udf.Samples$Describe'; SELECT MD5(1) | [int 1]
      SELECT k, word, size FROM t, LATERAL TABLE(words(s)) | [a, w, 1][a, x, 1][a, yy, 2][b, zzz, 3]
      SELECT n, w FROM t LEFT JOIN LATERAL TABLE(words(s)) AS x(w, l) ON TRUE WHERE n = 2 | [2, null][2, w][2, zzz]
      SELECT i FROM t CROSS JOIN LATERAL TABLE(upto(n)) AS x(i) WHERE k = 'b' | [1][2]
      SELECT * FROM TABLE(upto(2)) | [1][2]
      SELECT k, total(n), total(DISTINCT n), total(n) FILTER (WHERE n > 1), COUNT(*) FROM t GROUP BY k | [a, 5.0, 3.0, 4.0, 3][b, 2.0, 2.0, 2.0, 1]
      SELECT fulltotal(c) FROM (SELECT COUNT(*) c FROM t GROUP BY k) | [4.0]
      SELECT total(n) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end | [2.0][5.0]
      SELECT fulltotal(n) FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND)) GROUP BY window_start, window_end | [1.0][2.0][2.0][4.0][5.0]
      SELECT fulltotal(n) FROM t GROUP BY SESSION(ts, INTERVAL '6' SECOND) | [2.0][5.0]
      SELECT diary(s, n) OVER (ORDER BY ts) FROM t WHERE k = 'a' | [[x yy, null, w] 2][[x yy, null] null][[x yy] null]
      SELECT x.k, word FROM t x JOIN t y ON tell(x.n) = tell(y.n) AND y.k = 'b', LATERAL TABLE(words(x.s)) WHERE size = 1 | [a, w]
      SELECT k, classof(total(n)) FROM t GROUP BY k HAVING total(n) > 3 | [a, Double]
      ALTER TABLE t ADD told AS tell(n); SELECT told FROM t WHERE k = 'b' | [int 2]
      SELECT COUNT(*) FROM t x JOIN t y ON x.k = y.k AND tell(x.k, x.n, y.n) = 'a[1, 2]' | [2]
      SELECT SUM(size) FROM t, LATERAL TABLE(words(s)) GROUP BY TUMBLE(ts, INTERVAL '10' SECOND) | [1][6]
      SELECT word, i FROM t, LATERAL TABLE(words(s)), LATERAL TABLE(upto(size)) u(i) WHERE n = 1 | [x, 1][yy, 1][yy, 2]
      SELECT k, i FROM (SELECT k, MAX(n) m FROM t GROUP BY k), LATERAL TABLE(upto(m - 1)) u(i) | [a, 1][b, 1]
      SELECT k, total(1), total(n * 1.5) FROM t GROUP BY ROLLUP (k) | [a, 3.0, 7.5][b, 1.0, 3.0][null, 4.0, 10.5]
      SELECT total(DISTINCT n) FROM t GROUP BY TUMBLE(ts, INTERVAL '10' SECOND) | [2.0][3.0]
      SELECT k FROM t WHERE n < (SELECT total(n) - 5 FROM t) | [a]
      SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES tell(A.n) AS told, total(A.n) AS all_n PATTERN (A) DEFINE A AS tell(k) = 'b[]') | [int 2, 2.0]
      SELECT total(n) OVER (PARTITION BY k ORDER BY ts) FROM t | [1.0][2.0][3.0][5.0]
      SELECT fulltotal(n) OVER (ORDER BY ts ROWS 1 PRECEDING) FROM t | [1.0][3.0][4.0][4.0]
      """)
  void computes(String statements, String expected) {
    assertThat(rows(statements)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT inverse(k) FROM t | 'inverse' cannot take the arguments (STRING). It takes (INT NOT NULL)
      SELECT words(s) FROM t | 'words' gives a table
      SELECT * FROM t, LATERAL TABLE(tell(s)) | 'tell' gives a value
      SELECT total(c) FROM (SELECT COUNT(*) c FROM t GROUP BY k) | no public method retract
      SELECT total(n) FROM t GROUP BY SESSION(ts, INTERVAL '6' SECOND) | no public method merge
      DROP FUNCTION tell; SELECT tell(1) | There is no function named 'tell'
      DROP TEMPORARY FUNCTION tell | no such function
      CREATE FUNCTION tell AS 'dev.millrace.sql.udf.Samples$Half' | exists already
      CREATE FUNCTION f AS 'a.B' | There is no class named 'a.B'
      CREATE FUNCTION f AS 'java.lang.String' | is not a function
      CREATE FUNCTION f AS 'a.b' LANGUAGE PYTHON | Use LANGUAGE JAVA
      ADD JAR 'missing.jar' | There is no jar at
      """)
  void refuses(String statements, String message) {
    assertThatThrownBy(() -> SqlRunner.compile(script(statements), 1))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("job.sql:", message);
  }

  @Test
  void opensAndClosesACopyAndRepeatsVaryingCalls() {
    assertThat(
            SqlRunner.rows(
                script(
                    "SET 'pipeline.global-job-parameters' = 'first:7'; SELECT ticket(), ticket() FROM t WHERE n = 2"),
                1))
        .containsExactlyInAnyOrder("+I[7, 8]", "+I[9, 10]", "+I[11, 12]");
    assertThat(Samples.Ticket.OPEN).hasValue(0);
  }

  @Test
  void reportsTheUsersFrames() {
    assertThatThrownBy(() -> rows("SELECT inverse(n) FROM t"))
        .hasMessageContaining("'inverse' failed: java.lang.ArithmeticException");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      CREATE FUNCTION f AS 'Shout' USING JAR '%s'
      ADD JAR 'file://%s'; CREATE TEMPORARY FUNCTION f AS 'Shout'
      SET 'pipeline.jars' = '%s'; CREATE FUNCTION f AS 'Shout'
      """)
  void loadsClassesFromJars(String statements) throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Shout.java"),
            "public class Shout extends %s { public String eval(String s) { return s + '!'; } }"
                .formatted(ScalarFunction.class.getName()));
    String api =
        Path.of(ScalarFunction.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", api, source.toString()))
        .isZero();
    Path jar = folder.resolve("shout.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("Shout.class"));
      Files.copy(folder.resolve("Shout.class"), out);
    }
    assertThat(rows(statements.formatted(jar) + "; SELECT f(k) FROM t WHERE k = 'b'"))
        .isEqualTo("[b!]");
  }
}
