package dev.millrace.sql.rank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.runtime.testing.Result;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Windowing;
import dev.millrace.sql.sort.SortColumn;
import dev.millrace.sql.stored.OpenWindows;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.StateLayout;
import dev.millrace.sql.stored.StoredColumn;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RankOperatorsTest {
  private static final StoredColumn KEY = new StoredColumn("key", DataType.BIGINT);
  private static final StoredColumn SCORE = new StoredColumn("score", DataType.BIGINT);
  private static final StoredColumn NAME = new StoredColumn("name", DataType.STRING);
  private static final RowLayout LAYOUT = new RowLayout("ranked", List.of(KEY, SCORE, NAME));
  private static final List<SortColumn> LOWEST_SCORE = List.of(SortColumn.ascending(1));
  private static final Comparator<Row> BY_SCORE = Comparator.comparing(Row::score);
  private static final RankRange FIRST = RankRange.of(1, 1);

  private record Row(long key, long score, String name) {
    Object[] values() {
      return new Object[] {key, score, name};
    }
  }

  private final Random random = new Random(3);
  private final List<Row> live = new ArrayList<>();
  private final Script script = new Script();

  @ParameterizedTest
  @CsvSource({
    "1, 3, true, false", "1, 3, false, false", "2, 4, false, false", "3, 3, true, false",
    "1, 4, false, true", "2, 5, false, true", "1, 60, true, true", "1, 0, false, false"
  })
  void appendOnly(long start, long end, boolean numbered, boolean newestFirst) {
    change(200, 0);
    RankSpec spec = spec(LOWEST_SCORE, newestFirst, RankRange.of(start, end), numbered, 0);
    Result result = harness(spec, AppendTopNOperator::new).check(script);
    assertThat(result.rows()).isEqualTo(naive(spec, BY_SCORE));
    assertThat(result.stateEntries()).isLessThanOrEqualTo(4 * end);
  }

  @ParameterizedTest
  @CsvSource({"1, 3, true", "1, 3, false", "2, 4, false", "2, 4, true", "1, 1, false"})
  void updating(long start, long end, boolean numbered) {
    change(300, 0.4);
    List<SortColumn> order = List.of(SortColumn.descending(1), SortColumn.ascending(2));
    RankSpec spec = spec(order, false, RankRange.of(start, end), numbered, 0);
    OperatorHarness harness = harness(spec, UpdatingTopNOperator::new);
    assertThat(harness.check(script).rows())
        .isEqualTo(naive(spec, BY_SCORE.reversed().thenComparing(Row::name)));
    live.forEach(row -> script.delete(row.values()));
    assertThat(harness.run(script).stateEntries()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void topOne(boolean newestFirst, boolean everyVersion) {
    change(120, 0);
    RankSpec spec = spec(LOWEST_SCORE, newestFirst, FIRST, true, 0);
    Result result = harness(spec, each -> new TopOneOperator(each, everyVersion)).check(script);
    assertThat(result.rows()).isEqualTo(naive(spec, BY_SCORE));
  }

  @Test
  void changesWithinABatchFoldUnlessEveryVersionIsWanted() {
    script.insert(1, 9, "a").watermark(0).insert(1, 8, "b").insert(1, 7, "c");
    RankSpec spec = spec(LOWEST_SCORE, false, FIRST, false, 0);
    List<String> folded = List.of("+I[1, 9, a]", "-U[1, 9, a]", "+U[1, 7, c]");
    assertThat(harness(spec, each -> new TopOneOperator(each, false)).run(script).changes())
        .isEqualTo(folded);
    assertThat(harness(spec, UpdatingTopNOperator::new).run(script).changes()).isEqualTo(folded);
    assertThat(harness(spec, each -> new TopOneOperator(each, true)).run(script).changes())
        .hasSize(5);
  }

  @Test
  void firstRows() {
    change(60, 0);
    RankSpec spec = spec(List.of(), false, RankRange.of(2, 4), true, 0);
    Result result = harness(spec, FirstRowsOperator::new).check(script);
    assertThat(result.rows()).isEqualTo(naive(spec, Comparator.comparing(Row::key)));
  }

  @Test
  void eachPartitionTakesItsEndFromItsFirstRow() {
    script
        .insert(1, 2, "a")
        .insert(1, 9, "b")
        .insert(1, 1, "c")
        .insert(2, 1, "d")
        .insert(2, 5, "e");
    RankSpec spec = spec(LOWEST_SCORE, false, new RankRange(1, 0, 1), false, 0);
    assertThat(harness(spec, AppendTopNOperator::new).check(script).rows())
        .containsExactly("[1, 1, c]", "[1, 2, a]", "[2, 1, d]");
  }

  @Test
  void theEarliestRowWaitsForTheWatermark() {
    script.insert(1, 12, "second").insert(1, 11, "first").insert(1, 11, "tied").watermark(10);
    OperatorHarness harness =
        harness(spec(LOWEST_SCORE, false, FIRST, false, 0), EarliestRowOperator::new);
    assertThat(harness.check(script.keepOpen()).rows()).isEmpty();
    Result result = harness.check(script.watermark(11).insert(1, 20, "next").insert(2, 3, "late"));
    assertThat(result.changes()).containsExactly("+I[1, 11, first]");
    assertThat(result.droppedLate()).isEqualTo(1);
    assertThat(result.stateEntries()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"1, 1, false", "1, 1, true", "2, 4, false"})
  void windows(long start, long end, boolean newestFirst) {
    change(100, 0);
    RankSpec spec = spec(LOWEST_SCORE, newestFirst, RankRange.of(start, end), true, 0);
    Result result =
        harness(spec, RankOperatorsTest::windowed).check(script.watermark(1).insert(2, -1, "late"));
    assertThat(result.rows()).isEqualTo(naive(spec, BY_SCORE));
    assertThat(result.changes()).allMatch(change -> change.startsWith("+I"));
    assertThat(result.droppedLate()).isEqualTo(1);
    assertThat(result.stateEntries()).isZero();
  }

  @Test
  void sortsByTime() {
    script.insert(0, 5, "b").insert(0, 9, "d").insert(0, 5, "a").insert(0, 5, "a").watermark(7);
    script.insert(0, 4, "late").insert(0, 8, "c");
    List<SortColumn> order = List.of(SortColumn.ascending(1), SortColumn.ascending(2));
    RankSpec spec = new RankSpec(LAYOUT, new int[0], order, false, FIRST, false, 0);
    Result result = harness(spec, TimeSortOperator::new).check(script);
    assertThat(result.changes())
        .containsExactly("+I[0, 5, a]", "+I[0, 5, a]", "+I[0, 5, b]", "+I[0, 8, c]", "+I[0, 9, d]");
    assertThat(result.droppedLate()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void retractsOnlyEmittedRowsWhileStateExpires(boolean updating) {
    for (int time = 0; time < 900; time += 10) {
      script.clock(time);
      change(4, updating ? 0.4 : 0);
    }
    RankSpec spec = spec(LOWEST_SCORE, false, RankRange.of(1, 3), true, 35);
    // The harness fails on a retraction of a row that is not in the result.
    Result result =
        harness(spec, updating ? UpdatingTopNOperator::new : AppendTopNOperator::new)
            .check(script.clock(2000));
    assertThat(result.changes()).anyMatch(change -> change.startsWith("-"));
    assertThat(result.stateEntries()).isZero();
  }

  @Test
  void storedRowsSurviveTheLossOfAColumn() {
    List<Function<RankSpec, Operator>> operators =
        List.of(
            AppendTopNOperator::new,
            UpdatingTopNOperator::new,
            spec -> new TopOneOperator(spec, false));
    for (Function<RankSpec, Operator> operator : operators) {
      Result result =
          afterEdit(
              operator,
              List.of(KEY, SCORE),
              new Script().insert(1, 5, "a"),
              new Script().insert(1, 4));
      assertThat(result.changes())
          .map(change -> change.substring(2))
          .containsExactly("[1, 5]", "[1, 4]");
    }
    operators = List.of(EarliestRowOperator::new, RankOperatorsTest::windowed);
    for (Function<RankSpec, Operator> operator : operators) {
      Result result =
          afterEdit(operator, List.of(KEY, SCORE), new Script().insert(1, 5, "a"), new Script());
      assertThat(result.changes()).containsExactly("+I[1, 5]");
    }
  }

  @Test
  void anEditKeepsTheOrderOfTiedRows() {
    RowLayout scoreLast = new RowLayout("ranked", List.of(KEY, NAME, SCORE));
    RankSpec before = spec(List.of(), false, FIRST, false, 0);
    RankSpec after = new RankSpec(scoreLast, new int[] {0}, List.of(), false, FIRST, false, 0);
    Result result =
        harness(before, UpdatingTopNOperator::new)
            .checkEdit(
                script.insert(1, 1, "z").insert(1, 2, "a"),
                harness(after, UpdatingTopNOperator::new),
                new Script().delete(1, "z", 1));
    assertThat(result.changes()).containsExactly("-U[1, z, 1]", "+U[1, a, 2]");
  }

  private static Result afterEdit(
      Function<RankSpec, Operator> operator, List<StoredColumn> kept, Script before, Script after) {
    RowLayout layout = new RowLayout("ranked", kept);
    RankSpec edited = new RankSpec(layout, new int[] {0}, LOWEST_SCORE, false, FIRST, false, 0);
    return harness(spec(LOWEST_SCORE, false, FIRST, false, 0), operator)
        .checkEdit(before, harness(edited, operator), after);
  }

  /** The key serves as the window's end. */
  private static Operator windowed(RankSpec spec) {
    Windowing tumble = new Windowing(Windowing.Kind.TUMBLE, 1, 1, 0, TimeKind.EVENT, false);
    return new WindowTopNOperator(spec, 0, new OpenWindows(tumble, ZoneOffset.UTC));
  }

  private void change(int count, double retractions) {
    for (int i = 0; i < count; i++) {
      if (!live.isEmpty() && random.nextDouble() < retractions) {
        script.delete(live.remove(random.nextInt(live.size())).values());
      } else {
        live.add(new Row(random.nextInt(4), random.nextInt(12), "n" + random.nextInt(5)));
        script.insert(live.get(live.size() - 1).values());
      }
    }
  }

  private List<String> naive(RankSpec spec, Comparator<Row> order) {
    List<String> expected = new ArrayList<>();
    for (List<Row> rows : live.stream().collect(Collectors.groupingBy(Row::key)).values()) {
      if (spec.newestFirst()) {
        Collections.reverse(rows);
      }
      rows.sort(order);
      for (long rank = spec.range().start();
          rank <= Math.min(spec.range().end(), rows.size());
          rank++) {
        List<Object> values = new ArrayList<>(List.of(rows.get((int) rank - 1).values()));
        values.addAll(spec.numbered() ? List.of(rank) : List.of());
        expected.add(values.toString());
      }
    }
    Collections.sort(expected);
    return expected;
  }

  private static RankSpec spec(
      List<SortColumn> order, boolean newestFirst, RankRange range, boolean numbered, long ttl) {
    return new RankSpec(LAYOUT, new int[] {0}, order, newestFirst, range, numbered, ttl);
  }

  private static OperatorHarness harness(RankSpec spec, Function<RankSpec, Operator> operator) {
    return OperatorHarness.of(() -> operator.apply(spec))
        .input(spec.types(), spec.partition())
        .schema(StateLayout.of(spec.layout()).schema())
        .trials(5);
  }
}
