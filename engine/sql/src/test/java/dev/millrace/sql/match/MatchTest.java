package dev.millrace.sql.match;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.runtime.testing.Result;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.SqlRunner;
import dev.millrace.sql.ordered.Planned;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchTest {
  private static final String SPAN = "MEASURES FIRST(ts) AS began, COUNT(*) AS size ";

  private static Planned match(String order, String clauses) {
    return Planned.of(
        "SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY " + order + " " + clauses + ")");
  }

  /** One partition's values at the times 1, 2 and so on, each with its watermark. */
  private static Script values(int... values) {
    Script script = new Script();
    for (int i = 0; i < values.length; i++) {
      script.insert("a", values[i], i + 1).watermark(i + 1);
    }
    return script;
  }

  /** A takes the values 0 and 1, B takes 1 and 2, and C takes 3. */
  @ParameterizedTest
  @CsvSource({
    "A B C, [01][12]3",
    "A+ B C, [01]++[12]3",
    "A* B+ C, [01]*+[12]++3",
    "A+? B C, [01]+?[12]3",
    "A B? C, [01][12]?3",
    "A{2} B*? C, [01]{2}[12]*?3",
    "'A{1,2} B{2,}? C', '[01]{1,2}(?![01])[12]{2,}?3'",
    "'C A{0,2} B', '3[01]{0,2}(?![01])[12]'",
    "C A B?, 3[01]"
  })
  void quantifiersAgreeWithRegularExpressions(String pattern, String expression) {
    Random random = new Random(pattern.length());
    int[] values = random.ints(400, 0, 4).toArray();
    values[values.length - 1] = 4;
    StringBuilder text = new StringBuilder();
    Arrays.stream(values).forEach(text::append);
    for (boolean overlapping : new boolean[] {false, true}) {
      List<String> expected = new ArrayList<>();
      var found = Pattern.compile(expression).matcher(text);
      for (int from = 0; found.find(from); from = overlapping ? found.start() + 1 : found.end()) {
        expected.add("+I[a, " + (found.start() + 1) + ", " + found.group().length() + "]");
      }
      String clauses =
          SPAN
              + (overlapping ? "" : "AFTER MATCH SKIP PAST LAST ROW")
              + " PATTERN ("
              + pattern
              + ") DEFINE A AS v < 2, B AS B.v IN (1, 2), C AS C.v = 3";
      Result result = match("ts", clauses).harness().trials(3).check(values(values));
      assertThat(result.changes()).isNotEmpty().isEqualTo(expected);
      assertThat(result.stateEntries()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PAST LAST ROW, 1 5",
    "TO NEXT ROW, 1 2 3 4 5",
    "TO FIRST B, 1 3 5",
    "TO LAST B, 1 4"
  })
  void skips(String skip, String starts) {
    Planned planned =
        match("ts", SPAN + "AFTER MATCH SKIP " + skip + " PATTERN (A{2} B{2}) DEFINE A AS v = 0");
    assertThat(planned.harness().check(values(new int[8])).rows())
        .isEqualTo(
            Pattern.compile(" ").splitAsStream(starts).map(at -> "[a, " + at + ", 4]").toList());
  }

  @ParameterizedTest
  @CsvSource({"FIRST A, the first row", "LAST B, no such row"})
  void aSkipThatCannotBeFollowedFails(String target, String cause) {
    Planned planned =
        match("ts", SPAN + "AFTER MATCH SKIP TO " + target + " PATTERN (A B? C) DEFINE B AS v = 9");
    assertThatThrownBy(() -> planned.harness().run(values(1, 2)))
        .isInstanceOf(MillraceException.class)
        .hasMessageContainingAll(target, cause);
  }

  @Test
  void definitionsSeeEarlierRowsAndAggregates() {
    Planned planned =
        match(
            "ts",
            """
            MEASURES FIRST(UP.v, 1) AS a, LAST(UP.v, 5) AS b, SUM(UP.v * 2) AS c, LISTAGG(UP.k) AS d
            AFTER MATCH SKIP PAST LAST ROW PATTERN (S UP{2,} E)
            DEFINE UP AS UP.v > COALESCE(LAST(UP.v, 1), S.v) AND SUM(UP.v) < 10
            """);
    assertThat(planned.harness().check(values(5, 1, 2, 3, 4, 6, 0)).rows())
        .containsExactly("[a, 3, null, 18, a,a,a]");
  }

  @Test
  void aMatchWaitsForEarlierStartsUntilTheyRunOutOfTime() {
    Planned planned =
        match(
            "ts",
            "MEASURES A.v AS v, MATCH_ROWTIME() AS settled PATTERN (A B*? C)"
                + " WITHIN INTERVAL '0.010' SECOND DEFINE C AS C.v = A.v");
    assertThat(planned.harness().check(values(1, 2, 2).watermark(10).keepOpen()).rows()).isEmpty();
    Result result = planned.harness().check(values(1, 2, 2).watermark(13).keepOpen());
    assertThat(result.rows()).containsExactly("[a, 2, 11]");
    assertThat(result.stateEntries()).isZero();
    assertThat(planned.harness().check(values(1).insert("a", 1, 11)).rows()).isEmpty();
    assertThat(planned.harness().check(values(1).insert("a", 1, 10)).rows())
        .containsExactly("[a, 1, 10]");
  }

  @Test
  void furtherKeysOrderTheRowsOfOneTimeAndLateRowsAreCounted() {
    Script script = new Script().insert("a", 1, 5).insert("a", 3, 5).insert("a", 2, 4);
    Result result =
        match("ts, v DESC", "MEASURES A.v AS a, B.v AS b PATTERN (A B) DEFINE A AS v > 0")
            .harness()
            .check(script.watermark(5).insert("a", 9, 5));
    assertThat(result.changes()).containsExactly("+I[a, 2, 3]", "+I[a, 3, 1]");
    assertThat(result.droppedLate()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"pt, 1", "'pt, v DESC', 2"})
  void processingTimeGoesByTheClock(String order, int first) {
    Script script = new Script().insert("a", 1, 0).insert("a", 2, 0).clock(5).insert("b", 1, 0);
    Result result =
        match(
                order,
                "MEASURES A.v AS a PATTERN (A B) WITHIN INTERVAL '0.010' SECOND DEFINE A AS v > 0")
            .harness()
            .check(script.clock(15).insert("b", 2, 0).clock(30).keepOpen());
    assertThat(result.rows()).containsExactly("[a, " + first + "]");
    assertThat(result.stateEntries()).isZero();
  }

  @Test
  void partitionKeysComeOutInTheOrderWritten() {
    Planned planned =
        Planned.of(
            "SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY v, k ORDER BY ts "
                + SPAN
                + "PATTERN (A) DEFINE A AS TRUE)");
    assertThat(planned.harness().check(values(7)).rows()).containsExactly("[7, a, 1, 1]");
  }

  @Test
  void aDefinitionFailsOnlyOnRowsThatItIsOffered() {
    Planned planned = match("ts", SPAN + "PATTERN (A B) DEFINE A AS v = 1, B AS 10 / v = 5");
    assertThat(planned.harness().check(values(0, 1, 2)).rows()).containsExactly("[a, 2, 2]");
    assertThatThrownBy(() -> planned.harness().run(values(1, 0)))
        .isInstanceOf(MillraceException.class);
  }

  @Test
  void partialMatchesOutliveAnEditOfTheMeasures() {
    String rest = " PATTERN (A B) DEFINE B AS B.v > A.v";
    Planned before = match("ts", "MEASURES A.w AS w" + rest);
    Planned after = match("ts", "MEASURES A.v AS v, A.ts AS began" + rest);
    assertThat(after.verdictOn(before).kept()).isTrue();
    assertThat(before.verdictOn(after).kept()).isFalse();
    assertThat(match("ts", "MEASURES A.w AS w" + rest + " + 1").verdictOn(before).explanation())
        .contains("definition of B");
    Script first = new Script().insert("a", 1, 7, 1).watermark(1).insert("a", 2, 7, 2);
    assertThat(
            before
                .harness()
                .checkEdit(first, after.harness(), new Script().insert("a", 3, 3))
                .changes())
        .containsExactly("+I[a, 1, 1]", "+I[a, 2, 2]");
  }

  @Test
  void matchesFeedAWindowAndAbsentRowsAreNull(@TempDir Path folder) {
    String table =
        SqlRunner.csvTable(
            folder,
            "t",
            "v INT NOT NULL, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' HOUR",
            "1,2024-01-01 00:00:01",
            "2,2024-01-01 00:00:02",
            "3,2024-01-01 00:00:03");
    String query =
        """
        CREATE VIEW m AS SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts
          MEASURES B.v + 1 AS b, MATCH_ROWTIME() AS settled PATTERN (A B? C) DEFINE B AS B.v > 5);
        CREATE TABLE o (total BIGINT, b INT) WITH ('connector' = 'print');
        INSERT INTO o
        SELECT COUNT(*), MAX(b) FROM TABLE(TUMBLE(TABLE m, DESCRIPTOR(settled), INTERVAL '1' MINUTE))
        GROUP BY window_start, window_end;
        """;
    assertThat(SqlRunner.printed(table + query, 1)).containsExactly("+I[2, null]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "ts; PATTERN (A B+) DEFINE A AS v > 0; greedy",
        "ts; PATTERN (A+ B? C) DEFINE A AS v > 0; after the greedy",
        "ts; PATTERN (A?? B) DEFINE A AS v > 0; reluctant optional",
        "ts; PATTERN (A? B?) DEFINE A AS v > 0; empty match",
        "ts; PATTERN (A B A) DEFINE A AS v > 0; unique",
        "ts; PATTERN (A | B) DEFINE A AS v > 0; alternation",
        "ts; PATTERN ((A B)+ C) DEFINE A AS v > 0; group",
        "ts; PATTERN (PERMUTE(A, B)) DEFINE A AS v > 0; PERMUTE",
        "ts; PATTERN (A {- B -} C) DEFINE A AS v > 0; exclusion",
        "ts; PATTERN (^A B) DEFINE A AS v > 0; anchors",
        "ts; PATTERN (A B) WITHIN INTERVAL '1' MONTH DEFINE A AS v > 0; months",
        "ts; PATTERN (A B) DEFINE B AS B.v > PREV(B.v); PREV",
        "ts; ALL ROWS PER MATCH PATTERN (A B) DEFINE A AS v > 0; ALL ROWS",
        "v; PATTERN (A B) DEFINE A AS v > 0; time attribute",
        "ts DESC; PATTERN (A B) DEFINE A AS v > 0; ascending"
      })
  void refusesByName(String order, String clauses, String word) {
    assertThatThrownBy(() -> match(order, SPAN + clauses))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("job.sql", word);
  }
}
