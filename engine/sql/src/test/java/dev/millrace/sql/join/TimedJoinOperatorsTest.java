package dev.millrace.sql.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.runtime.testing.Result;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.join.Joins.Row;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Windowing;
import dev.millrace.sql.stored.OpenWindows;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TimedJoinOperatorsTest {
  private static final String ALL_KINDS =
      "dev.millrace.sql.join.Joins#typesWithAndWithoutCondition";
  private static final int[] TIMES = {Joins.TIME, Joins.TIME};

  private final List<Row> left = new ArrayList<>();
  private final List<Row> right = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "INNER, false, -3, 5", "INNER, true, 0, 0", "LEFT, true, 2, 9", "LEFT, false, -9, -2",
    "RIGHT, true, -6, 0", "FULL, false, -2, 2", "FULL, true, -8, 8", "FULL, false, 3, -3"
  })
  void intervalJoin(JoinType type, boolean conditional, long lower, long upper) {
    Script script = stream(150, time -> time);
    Result result = interval(Joins.spec(type, conditional, false, 0), lower, upper).check(script);
    assertThat(result.rows())
        .isEqualTo(
            Joins.naive(
                type,
                left,
                right,
                (a, b) ->
                    a.meets(b, conditional)
                        && a.time() - b.time() >= lower
                        && a.time() - b.time() <= upper));
    assertThat(result.changes()).allMatch(change -> change.startsWith("+I"));
    assertThat(result.droppedLate()).isZero();
    assertThat(result.stateEntries()).isZero();
  }

  @Test
  void anIntervalJoinHoldsTheWatermarkBackAndCountsLateRows() {
    Script script = new Script().watermark(100).insert(1, 50, "late", 0).keepOpen();
    Result inner = interval(Joins.spec(JoinType.INNER, false, false, 0), -7, 3).check(script);
    assertThat(inner.watermark()).isEqualTo(93);
    assertThat(inner.droppedLate()).isEqualTo(1);
    Result outer = interval(Joins.spec(JoinType.LEFT, false, false, 0), -7, 3).check(script);
    assertThat(outer.rows()).containsExactly("[1, 50, late, 0, null, null, null, null]");
    assertThat(outer.watermark()).isEqualTo(92);
  }

  @Test
  void anIntervalJoinInProcessingTime() {
    JoinSpec spec = Joins.spec(JoinType.LEFT, false, false, 0);
    TimeBounds bounds = new TimeBounds(false, Joins.TIME, Joins.TIME, -10, 0);
    Script script = new Script().insert(1, 0, "a", 0).insert(2, 0, "b", 0).input(1);
    script.clock(10).insert(1, 0, "in time", 0).clock(11).insert(2, 0, "too late", 0).clock(30);
    Result result = Joins.harness(spec, () -> new IntervalJoinOperator(spec, bounds)).check(script);
    assertThat(result.rows())
        .containsExactly("[1, 0, a, 0, 1, 0, in time, 0]", "[2, 0, b, 0, null, null, null, null]");
    assertThat(result.stateEntries()).isZero();
  }

  @ParameterizedTest
  @MethodSource(ALL_KINDS)
  void windowJoin(JoinType type, boolean conditional) {
    Script script = stream(150, TimedJoinOperatorsTest::windowEnd).insert(1, 10, "late", 0);
    Result result = window(Joins.spec(type, conditional, false, 0)).check(script);
    assertThat(result.rows())
        .isEqualTo(
            Joins.naive(
                type, left, right, (a, b) -> a.meets(b, conditional) && a.time() == b.time()));
    assertThat(result.droppedLate()).isEqualTo(1);
    assertThat(result.stateEntries()).isZero();
  }

  @Test
  void aWindowIsJoinedAtItsLastMillisecond() {
    OperatorHarness harness = window(Joins.spec(JoinType.FULL, false, false, 0));
    Script script = new Script().insert(null, 10, "a", 0).watermark(8).keepOpen();
    assertThat(harness.check(script).rows()).isEmpty();
    assertThat(harness.check(script.watermark(9)).rows()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"INNER, false", "INNER, true", "LEFT, false", "LEFT, true"})
  void temporalJoin(JoinType type, boolean conditional) {
    Script script = stream(200, time -> time);
    List<Row> versions = right.stream().distinct().toList();
    List<String> expected =
        Joins.naive(
            type, left, versions, (a, b) -> b.equals(versionAt(a)) && a.meets(b, conditional));
    Result result = temporal(Joins.spec(type, conditional, false, 0)).check(script);
    assertThat(result.rows()).isEqualTo(expected);
    assertThat(result.stateEntries()).as("one version for each key").isEqualTo(5);
  }

  @Test
  void versionsEndWithAnUpdateOrADelete() {
    Script script = new Script().input(1).insert(1, 10, "old", 0);
    script.updateBefore(1, 10, "old", 0).updateAfter(1, 20, "new", 0).delete(1, 30, "new", 0);
    script.input(0).insert(1, 19, "a", 0).insert(1, 20, "b", 0).insert(1, 30, "c", 0);
    script.insert(1, 25, "gone", 0).delete(1, 25, "gone", 0);
    Result result = temporal(Joins.spec(JoinType.INNER, false, true, 0)).check(script);
    assertThat(result.rows())
        .containsExactly("[1, 19, a, 0, 1, 10, old, 0]", "[1, 20, b, 0, 1, 20, new, 0]");
    assertThat(result.stateEntries()).isZero();
  }

  @Test
  void tenTimesTheInputHoldsNoMoreState() {
    JoinSpec spec = Joins.spec(JoinType.FULL, true, false, 0);
    assertBounded(interval(spec, -8, 8), time -> time);
    assertBounded(window(spec), TimedJoinOperatorsTest::windowEnd);
    assertBounded(temporal(Joins.spec(JoinType.LEFT, true, false, 0)), time -> time);
  }

  @Test
  void storedRowsSurviveTheLossOfAColumn() {
    List<Function<JoinSpec, OperatorHarness>> kinds =
        List.of(
            spec -> interval(spec, -1, 1),
            TimedJoinOperatorsTest::window,
            TimedJoinOperatorsTest::temporal);
    for (Function<JoinSpec, OperatorHarness> kind : kinds) {
      Result result =
          kind.apply(Joins.spec(JoinType.LEFT, false, false, 0))
              .checkEdit(
                  new Script().insert(1, 10, "a", 5).input(1).insert(2, 10, "b", 6),
                  kind.apply(Joins.withoutNames(JoinType.LEFT, false)),
                  new Script().insert(2, 10, 7).input(1).insert(1, 10, 8));
      assertThat(result.rows()).containsExactly("[1, 10, 5, 1, 10, 8]", "[2, 10, 7, 2, 10, 6]");
    }
  }

  private void assertBounded(OperatorHarness harness, LongUnaryOperator stamp) {
    long brief = harness.run(stream(300, stamp).keepOpen()).stateEntries();
    long lasting = harness.run(stream(3000, stamp).keepOpen()).stateEntries();
    assertThat(lasting).isPositive().isLessThan(2 * brief);
  }

  /** Rows that are out of order, and never behind the watermark. */
  private Script stream(int count, LongUnaryOperator stamp) {
    Random random = new Random(11);
    Script script = new Script();
    int input = 0;
    for (int i = 0; i < count; i++) {
      long now = i / 2 - 20L;
      if (i % 9 == 0) {
        script.watermark(now - 1);
      }
      input = random.nextInt(3) == 0 ? 1 - input : input;
      Row row = Row.random(random, stamp.applyAsLong(now + random.nextInt(6)));
      (input == 0 ? left : right).add(row);
      script.input(input).insert(row.values());
    }
    return script;
  }

  private @Nullable Row versionAt(Row row) {
    return right.stream()
        .filter(version -> row.meets(version, false) && version.time() <= row.time())
        .reduce((earlier, later) -> later.time() >= earlier.time() ? later : earlier)
        .orElse(null);
  }

  private static long windowEnd(long time) {
    return Math.floorDiv(time, 10) * 10 + 10;
  }

  private static OperatorHarness interval(JoinSpec spec, long lower, long upper) {
    TimeBounds bounds = new TimeBounds(true, Joins.TIME, Joins.TIME, lower, upper);
    return Joins.harness(spec, () -> new IntervalJoinOperator(spec, bounds));
  }

  private static OperatorHarness window(JoinSpec spec) {
    Windowing tumble = new Windowing(Windowing.Kind.TUMBLE, 10, 10, 0, TimeKind.EVENT, false);
    return Joins.harness(
        spec, () -> new WindowJoinOperator(spec, TIMES, new OpenWindows(tumble, ZoneOffset.UTC)));
  }

  private static OperatorHarness temporal(JoinSpec spec) {
    return Joins.harness(spec, () -> new TemporalJoinOperator(spec, TIMES));
  }
}
