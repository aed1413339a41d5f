package dev.millrace.sql.rewrite;

import static dev.millrace.sql.SqlRunner.csvTable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.graph.Node;
import dev.millrace.sql.SqlRunner;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class RewriterTest {
  @TempDir Path folder;

  /** Each result is its rows in text order, with - for null. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT * FROM a WHERE k IN (SELECT k FROM b)                                  | 1:10 1:10 2:20
          SELECT * FROM a WHERE k NOT IN (SELECT k FROM b)                              | ""
          SELECT * FROM a WHERE k NOT IN (SELECT k FROM b WHERE v < 20)                 | 2:20 3:-
          SELECT * FROM a WHERE k NOT IN (SELECT k FROM b WHERE v > 99)                 | -:40 1:10 1:10 2:20 3:-
          SELECT * FROM a WHERE (k, v) NOT IN (SELECT k, v FROM b)                      | 2:20
          SELECT * FROM a WHERE NOT EXISTS (SELECT * FROM b WHERE b.k = a.k)            | -:40 3:-
          SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v > a.v)  | 2:20
          SELECT * FROM a WHERE v IN (SELECT MAX(v) FROM b WHERE b.k = a.k GROUP BY k)  | 1:10 1:10
          SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v IN (SELECT v FROM a)) | 1:10 1:10
          SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND EXISTS (SELECT 1 FROM b c WHERE c.v = a.v)) | 1:10 1:10
          SELECT * FROM a WHERE k = 3 OR k IN (SELECT k FROM b WHERE v = 25)            | 2:20 3:-
          SELECT * FROM a WHERE k = 3 OR EXISTS (SELECT 1 FROM b WHERE b.v = a.v)       | -:40 1:10 1:10 3:-
          SELECT * FROM a WHERE v > (SELECT MIN(v) FROM b WHERE k = 2)                  | -:40
          SELECT * FROM a WHERE k = 3 OR v NOT IN (SELECT v FROM b WHERE v > 99)        | -:40 1:10 1:10 2:20 3:-
          SELECT * FROM a WHERE k > 1 AND v > ALL (SELECT v FROM b WHERE v > 99)        | 2:20 3:-
          SELECT * FROM a WHERE v > ALL (SELECT v FROM b WHERE k = 1)                   | -:40 2:20
          SELECT * FROM a WHERE v < SOME (SELECT v FROM b WHERE k = 2)                  | 1:10 1:10 2:20
          SELECT k, (SELECT COUNT(*) FROM b WHERE b.k = a.k) FROM a                     | -:0 1:2 1:2 2:1 3:0
          SELECT k, (SELECT SUM(v) FROM b WHERE b.v < a.v) FROM a                       | -:40 1:5 1:5 2:15 3:-
          SELECT k, (SELECT v FROM b WHERE k = 2) FROM a WHERE k > 1                    | 2:25 3:25
          SELECT * FROM a WHERE 0 = (SELECT COUNT(*) FROM b WHERE b.k = a.k)            | -:40 3:-
          SELECT k, CAST(k IN (SELECT k FROM b) AS INT) FROM a                          | -:- 1:1 1:1 2:1 3:-
          SELECT k, COUNT(*) FROM a GROUP BY k HAVING COUNT(*) IN (SELECT k FROM b WHERE v = 25) | 1:2
          SELECT a.k, l.v FROM a, LATERAL (SELECT v FROM b WHERE b.k = a.k AND v > 5) l | 1:10 1:10 2:25
          SELECT a.k, l.n FROM a, LATERAL (SELECT COUNT(*) n FROM b WHERE b.k = a.k) l  | -:0 1:2 1:2 2:1 3:0
          SELECT COUNT(*), MAX(v) FROM a WHERE k IN (SELECT k FROM b WHERE 1 = 0)       | 0:-
          SELECT COUNT(*), MAX(v) FROM a WHERE NULLIF(k > 1, k > 1)                     | 0:-
          SELECT COUNT(*), MAX(b.v) FROM a LEFT JOIN b ON 1 = 0                         | 5:-
          SELECT k, n FROM (SELECT k, ROW_NUMBER() OVER (ORDER BY k, v) n FROM a) WHERE n < 2 AND 1 = 0 | ""
          SELECT * FROM a INTERSECT SELECT * FROM b                                     | -:40 1:10
          SELECT k, 0 FROM a INTERSECT ALL SELECT k, 0 FROM b                           | -:0 1:0 1:0 2:0
          SELECT * FROM a EXCEPT SELECT * FROM b                                        | 2:20 3:-
          SELECT * FROM a EXCEPT ALL SELECT * FROM b                                    | 1:10 2:20 3:-
          SELECT k, 0 FROM a UNION SELECT k, 0 FROM b                                   | -:0 1:0 2:0 3:0
          SELECT COUNT(*), 0 FROM (SELECT * FROM a UNION ALL SELECT * FROM b)           | 9:0
          SELECT a.k, b.v FROM a LEFT JOIN b ON a.k = b.k AND a.v = 20 WHERE a.k < 3    | 1:- 1:- 2:25
          SELECT a.k, b.v FROM a LEFT JOIN b ON a.k = b.k WHERE b.v IS NULL             | -:- 3:-
          SELECT a.k, b.v FROM a FULL JOIN b ON a.k = b.k WHERE b.v > 20                | -:40 2:25
          SELECT a.k, b.v FROM a, b WHERE a.k + 1 = CAST(b.k AS DECIMAL(5, 2))          | 1:25 1:25
          SELECT k, 100 / (v - 10) FROM (SELECT * FROM a WHERE v <> 10) WHERE 100 / (v - 10) > 5 | 2:10
          SELECT k, e FROM a, UNNEST(ARRAY[k, v]) AS u (e) WHERE k = 3                  | 3:- 3:3
          SELECT e, n FROM a, UNNEST(ARRAY[v, k]) WITH ORDINALITY AS u (e, n) WHERE k = 2 | 20:1 2:2
          SELECT k, e FROM a LEFT JOIN UNNEST(ARRAY[k, v]) AS u (e) ON e > 10 WHERE k > 1 | 2:20 3:-
          SELECT x, y FROM a, UNNEST(MAP[k, v]) AS u (x, y) WHERE k = 2                 | 2:20
          SELECT x, y FROM a, UNNEST(ARRAY[ROW(k, v), NULL]) AS u (x, y) WHERE k = 2    | 2:20
          SELECT e, 0 FROM (SELECT COLLECT(k) AS m FROM a), UNNEST(m) AS u (e)          | 1:0 1:0 2:0 3:0
          SELECT e, 0 FROM UNNEST(ARRAY[7, 8]) AS u (e)                                 | 7:0 8:0
          """)
  void givesTheRowsThatSqlPrescribes(String query, String expected) {
    String rows =
        SqlRunner.rows(script(query), 2).stream()
            .map(row -> row.substring(3, row.length() - 1).replace(", ", ":").replace("null", "-"))
            .sorted()
            .collect(Collectors.joining(" "));
    assertThat(rows).isEqualTo(expected);
  }

  @Test
  void filtersAndPrunesBeforeAJoin() {
    List<String> plan =
        plan("SELECT a.k, 0 FROM a, b WHERE a.k = b.k AND a.v > 1 + 1 AND b.v IS NOT NULL");
    assertThat(plan).contains("Where(v > 2) Select(k)", "Where(v IS NOT NULL) Select(k)");
  }

  @Test
  void anOuterJoinWhosePaddingIsFilteredOutIsInner() {
    assertThat(plan("SELECT a.k, b.v FROM a LEFT JOIN b ON a.k = b.k WHERE b.v > 0"))
        .isEqualTo(plan("SELECT a.k, b.v FROM a JOIN b ON a.k = b.k WHERE b.v > 0"));
  }

  @Test
  void computesOnceWhatIsTestedAndShown() {
    String query = "SELECT k, m FROM (SELECT k, MOD(v, 7) AS m FROM a) WHERE m > 4";
    assertThat(plan(query))
        .filteredOn(name -> name.contains("MOD"))
        .singleElement()
        .asString()
        .containsOnlyOnce("MOD");
    assertThat(SqlRunner.rows(script(query), 1)).containsExactly("+I[2, 6]", "+I[null, 5]");
  }

  private List<String> plan(String query) {
    return SqlRunner.compile(script(query), 1).graph().nodes().stream().map(Node::name).toList();
  }

  private String script(String query) {
    return csvTable(folder, "a", "k INT, v INT", "1,10", "1,10", "2,20", "3,", ",40")
        + csvTable(folder, "b", "k INT, v INT", "1,10", "1,5", "2,25", ",40")
        + "CREATE TABLE p (x BIGINT, y BIGINT) WITH ('connector' = 'print');"
        + "INSERT INTO p "
        + query;
  }
}
