package dev.millrace.sql.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.runtime.testing.Result;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.join.Joins.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RegularJoinOperatorTest {
  private static final String ALL_KINDS =
      "dev.millrace.sql.join.Joins#typesWithAndWithoutCondition";

  private final Random random = new Random(7);
  private final List<List<Row>> live = List.of(new ArrayList<>(), new ArrayList<>());
  private final Script script = new Script();

  @ParameterizedTest
  @MethodSource(ALL_KINDS)
  void joinsAppendOnlyInputs(JoinType type, boolean conditional) {
    change(50, 0);
    Result result = harness(Joins.spec(type, conditional, false, 0)).check(script);
    assertThat(result.rows()).isEqualTo(expected(type, conditional));
  }

  @ParameterizedTest
  @MethodSource(ALL_KINDS)
  void joinsRowsThatShareEntries(JoinType type, boolean conditional) {
    for (int round = 0; round < 4; round++) {
      int input = round % 2;
      for (int i = 0; i < 120; i++) {
        live.get(input).add(Row.random(random, random.nextInt(60)));
        script.input(input).insert(live.get(input).get(live.get(input).size() - 1).values());
      }
    }
    Result result = harness(Joins.spec(type, conditional, false, 0)).check(script);
    assertThat(result.rows()).isEqualTo(expected(type, conditional));
  }

  @Test
  void packsDistinctRowsAndCountsEqualOnes() {
    OperatorHarness harness = harness(Joins.spec(JoinType.INNER, false, false, 0));
    Script repeated = new Script();
    for (int i = 0; i < 20_000; i++) {
      script.insert(i % 3, i, "distinct", 0);
      repeated.insert(1, i % 200, "x".repeat(400), 0);
    }
    assertThat(harness.run(script).stateEntries()).isLessThan(2000);
    // Each pack of such rows holds four at most.
    assertThat(harness.run(repeated).stateEntries()).isLessThan(400);
  }

  @Test
  void keepsPackedRowsWhenAColumnIsDropped() {
    for (int i = 0; i < 500; i++) {
      script.insert(1, i, "a", 6);
    }
    Result result =
        harness(Joins.spec(JoinType.INNER, false, false, 0))
            .checkEdit(
                script,
                harness(Joins.withoutNames(JoinType.INNER, false)),
                new Script().input(1).insert(1, 7, 8));
    assertThat(result.changes())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 500).mapToObj("+I[1, %d, 6, 1, 7, 8]"::formatted).toList());
  }

  @ParameterizedTest
  @MethodSource(ALL_KINDS)
  void followsRetractionsAndEndsWithNoState(JoinType type, boolean conditional) {
    OperatorHarness harness = harness(Joins.spec(type, conditional, true, 0));
    change(200, 0.42);
    assertThat(harness.check(script).rows()).isEqualTo(expected(type, conditional));
    for (int input = 0; input < 2; input++) {
      script.input(input);
      live.get(input).forEach(row -> script.delete(row.values()));
    }
    Result emptied = harness.run(script);
    assertThat(emptied.rows()).isEmpty();
    assertThat(emptied.stateEntries()).isZero();
  }

  @ParameterizedTest
  @MethodSource(ALL_KINDS)
  void joinsAKeyWithMoreRowsThanABatch(JoinType type, boolean conditional) {
    for (int input = 0; input < 2; input++) {
      live.forEach(List::clear);
      Script hot = new Script().input(input);
      for (int i = 0; i < 4500; i++) {
        live.get(input).add(new Row(1, i, "hot", i % 4));
      }
      live.get(input).forEach(row -> hot.insert(row.values()));
      Row passing = new Row(1, 0, "passing", 2);
      Row staying = new Row(1, 0, "staying", 1);
      hot.input(1 - input).insert(passing.values()).insert(staying.values());
      hot.delete(passing.values());
      live.get(1 - input).add(staying);
      Result result = harness(Joins.spec(type, conditional, true, 0)).run(hot);
      assertThat(result.rows()).isEqualTo(expected(type, conditional));
    }
  }

  @ParameterizedTest
  @MethodSource(ALL_KINDS)
  void retractsOnlyEmittedRowsWhileStateExpires(JoinType type, boolean conditional) {
    for (int time = 0; time < 600; time += 10) {
      script.clock(time);
      change(8, 0.4);
    }
    // The harness fails on a retraction of a row that is not in the result.
    Result result = harness(Joins.spec(type, conditional, true, 35)).check(script.clock(1000));
    assertThat(result.changes()).anyMatch(change -> change.startsWith("-"));
    assertThat(result.stateEntries()).isZero();
  }

  @Test
  void anInnerJoinPassesUpdatesOnAndAnOuterOneRetractsItsPadding() {
    script.insert(1, 0, "a", 0).input(1).insert(1, 0, "b", 0);
    script.updateBefore(1, 0, "b", 0).updateAfter(1, 0, "c", 0);
    assertThat(harness(Joins.spec(JoinType.INNER, false, true, 0)).run(script).changes())
        .containsExactly(
            "+I[1, 0, a, 0, 1, 0, b, 0]",
            "-U[1, 0, a, 0, 1, 0, b, 0]",
            "+U[1, 0, a, 0, 1, 0, c, 0]");
    assertThat(harness(Joins.spec(JoinType.LEFT, false, true, 0)).run(script).changes())
        .startsWith(
            "+I[1, 0, a, 0, null, null, null, null]",
            "-D[1, 0, a, 0, null, null, null, null]",
            "+I[1, 0, a, 0, 1, 0, b, 0]");
  }

  @Test
  void keepsRowsThatBecomeEqualWhenAColumnIsDropped() {
    script.insert(1, 5, "a", 6).insert(1, 5, "b", 6);
    Result result =
        harness(Joins.spec(JoinType.LEFT, false, true, 0))
            .checkEdit(
                script,
                harness(Joins.withoutNames(JoinType.LEFT, true)),
                new Script().delete(1, 5, 6).input(1).insert(1, 7, 8));
    assertThat(result.changes())
        .containsExactly(
            "-D[1, 5, 6, null, null, null]",
            "-D[1, 5, 6, null, null, null]",
            "+I[1, 5, 6, 1, 7, 8]");
    assertThat(result.stateEntries()).isEqualTo(2);
  }

  private void change(int count, double retractions) {
    int input = 0;
    for (int i = 0; i < count; i++) {
      input = random.nextInt(4) == 0 ? 1 - input : input;
      List<Row> rows = live.get(input);
      if (!rows.isEmpty() && random.nextDouble() < retractions) {
        script.input(input).delete(rows.remove(random.nextInt(rows.size())).values());
      } else {
        rows.add(Row.random(random, 0));
        script.input(input).insert(rows.get(rows.size() - 1).values());
      }
    }
  }

  private List<String> expected(JoinType type, boolean conditional) {
    return Joins.naive(type, live.get(0), live.get(1), (a, b) -> a.meets(b, conditional));
  }

  private static OperatorHarness harness(JoinSpec spec) {
    return Joins.harness(spec, () -> new RegularJoinOperator(spec));
  }
}
