package dev.millrace.sql.window;

import static dev.millrace.sql.aggregate.ModelCall.COUNT;
import static dev.millrace.sql.aggregate.ModelCall.COUNT_DISTINCT;
import static dev.millrace.sql.aggregate.ModelCall.COUNT_DISTINCT_FLAGGED;
import static dev.millrace.sql.aggregate.ModelCall.LISTAGG;
import static dev.millrace.sql.aggregate.ModelCall.SUM;
import static dev.millrace.sql.plan.Windowing.Kind.CUMULATE;
import static dev.millrace.sql.plan.Windowing.Kind.HOP;
import static dev.millrace.sql.plan.Windowing.Kind.SESSION;
import static dev.millrace.sql.plan.Windowing.Kind.TUMBLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.runtime.testing.Result;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.aggregate.AggregateLayout;
import dev.millrace.sql.aggregate.AggregateSchema;
import dev.millrace.sql.aggregate.Combined;
import dev.millrace.sql.aggregate.ModelCall;
import dev.millrace.sql.aggregate.Sample;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Windowing;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WindowOperatorsTest {
  private static Windowing windows(Windowing.Kind kind, long size, long step, long offset) {
    return new Windowing(kind, size, step, offset, TimeKind.EVENT, false);
  }

  static List<Windowing> aligned() {
    return List.of(
        windows(TUMBLE, 10, 10, -3),
        windows(HOP, 15, 5, 22),
        windows(HOP, 10, 4, 0),
        windows(HOP, 4, 10, 1),
        windows(HOP, 5, 10, 0),
        windows(CUMULATE, 20, 5, 7));
  }

  static List<Windowing> all() {
    List<Windowing> all = new ArrayList<>(aligned());
    all.add(windows(SESSION, 6, 6, 0));
    return all;
  }

  private static WindowSpec spec(Windowing windowing) {
    return new WindowSpec(windowing, ZoneOffset.UTC, Sample.TIME, false);
  }

  private static OperatorHarness harness(Supplier<Operator> operator) {
    return OperatorHarness.of(operator).input(Sample.TYPES, 0).trials(3);
  }

  private static OperatorHarness harness(
      Windowing windows, List<ModelCall> calls, boolean retracts) {
    Aggregates aggregates = ModelCall.aggregates(calls, retracts);
    AggregateLayout layout = new AggregateLayout(1, aggregates, false);
    return harness(
            () ->
                windows.kind() == SESSION
                    ? SessionAggregation.operator(layout, spec(windows))
                    : SliceAggregation.operator(layout, spec(windows)))
        .schema(AggregateSchema.of("key", aggregates).text());
  }

  @ParameterizedTest
  @MethodSource("all")
  void aggregatesAsTheModelDoes(Windowing windows) {
    for (int seed = 0; seed < 6; seed++) {
      boolean retracts = seed % 2 == 1;
      NaiveWindows model = new NaiveWindows(windows, seed, retracts);
      Result result = harness(windows, ModelCall.UNORDERED, retracts).check(model.script);
      assertThat(result.rows())
          .as("seed %d", seed)
          .isEqualTo(model.aggregated(ModelCall.UNORDERED));
      assertThat(result.droppedLate()).isEqualTo(model.late);
      assertThat(result.stateEntries()).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource("aligned")
  void combiningChangesNeitherResultsNorLateness(Windowing windows) {
    WindowSpec spec = spec(windows);
    Aggregates aggregates = ModelCall.aggregates(ModelCall.COMBINABLE, false);
    for (int seed = 0; seed < 3; seed++) {
      NaiveWindows model = new NaiveWindows(windows, seed, false);
      Result result =
          harness(
                  () ->
                      new Combined(
                          new AggregateLayout(1, aggregates, false),
                          new SliceScopes(spec, new RowTimes(spec)),
                          SliceAggregation.operator(
                              new AggregateLayout(1, aggregates, true), spec)))
              .check(model.script);
      assertThat(result.rows()).isEqualTo(model.aggregated(ModelCall.COMBINABLE));
      assertThat(result.droppedLate()).isEqualTo(model.late);
    }
  }

  @ParameterizedTest
  @MethodSource("aligned")
  void repeatsEachRowForItsWindows(Windowing windows) {
    Random random = new Random(1);
    Script script = new Script();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      Sample row = Sample.random(random, random.nextInt(100) - 50L);
      row.insertInto(script);
      NaiveWindows.windowsOf(windows, row).forEach(window -> expected.add(text(row, window)));
    }
    assertThat(harness(() -> new AssignWindowsOperator(spec(windows))).run(script).rows())
        .isEqualTo(expected.stream().sorted().toList());
  }

  @Test
  void givesEachRowItsSession() {
    Windowing windows = windows(SESSION, 6, 6, 0);
    for (int seed = 0; seed < 4; seed++) {
      NaiveWindows model = new NaiveWindows(windows, seed, seed % 2 == 1);
      List<String> expected = new ArrayList<>();
      model.contents.forEach(
          (window, rows) -> rows.forEach(row -> expected.add(text(row, window))));
      Result result =
          harness(() -> SessionAssignment.operator(Sample.TYPES, new int[] {0}, spec(windows)))
              .check(model.script);
      assertThat(result.rows()).isEqualTo(expected.stream().sorted().toList());
      assertThat(result.stateEntries()).isZero();
    }
  }

  private static String text(Sample row, NaiveWindows.Window window) {
    Object flag = row.flag() == null ? null : (Object) (row.flag() ? 1 : 0);
    return Arrays.asList(row.key(), row.time(), row.number(), row.text(), flag)
        .toString()
        .replace("]", ", %d, %d, %d]".formatted(window.start(), window.end(), window.end() - 1));
  }

  @ParameterizedTest
  @MethodSource("all")
  void processingTimeGivesTheWindowsOfTheClock(Windowing windows) {
    Script byEvent = new Script();
    Script byClock = new Script();
    Random random = new Random(2);
    for (long now = 0; now < 150; now += random.nextInt(7)) {
      Sample row = Sample.random(random, now);
      row.insertInto(byEvent.watermark(now - 1));
      row.insertInto(byClock.clock(now));
    }
    Windowing clocked =
        new Windowing(
            windows.kind(),
            windows.sizeMillis(),
            windows.stepMillis(),
            windows.offsetMillis(),
            TimeKind.PROCESSING,
            true);
    Result result =
        harness(clocked, ModelCall.UNORDERED, false).check(byClock.clock(200).keepOpen());
    assertThat(result.rows())
        .isEqualTo(harness(windows, ModelCall.UNORDERED, false).run(byEvent).rows());
    assertThat(result.stateEntries()).isZero();
  }

  @ParameterizedTest
  @MethodSource("all")
  void tenTimesAsLongHoldsNoMoreState(Windowing windows) {
    assertThat(entriesAfter(windows, 2000)).isPositive().isEqualTo(entriesAfter(windows, 200));
  }

  private static long entriesAfter(Windowing windows, int millis) {
    Script script = new Script().keepOpen();
    for (int time = 0; time < millis; time++) {
      script.insert("k" + time / 10, time, time, "x", true).watermark(time - 10L);
    }
    return harness(windows, List.of(COUNT_DISTINCT, LISTAGG), false).run(script).stateEntries();
  }

  @ParameterizedTest
  @MethodSource("all")
  void skipsEmptyTime(Windowing windows) {
    long far = 200_000_000_000_000L;
    Script script = new Script().insert("a", 1, 1, "x", true).insert("a", far + 1, 1, "x", true);
    Script once = new Script().insert("a", 1, 1, "x", true);
    OperatorHarness harness = harness(windows, List.of(COUNT), false);
    assertThat(harness.run(script).rows()).hasSize(2 * harness.run(once).rows().size());
  }

  @Test
  void mergedValuesFollowTheOrderOfTime() {
    Script script = new Script();
    script.insert("a", 9, 1, "c", true).insert("a", 1, 1, "a", true).clock(1).watermark(0);
    script.insert("a", 4, 1, "b", true);
    assertThat(harness(windows(HOP, 10, 5, 0), List.of(LISTAGG), false).check(script).rows())
        .contains("[a, a,b,c, 0, 10, 9]");
    Result sessions = harness(windows(SESSION, 5, 5, 0), List.of(LISTAGG), false).check(script);
    assertThat(sessions.rows()).containsExactly("[a, a,c,b, 1, 14, 13]");
    assertThat(sessions.stateEntries()).isZero();
  }

  @Test
  void openWindowsSurviveNewAggregates() {
    List<ModelCall> edited = List.of(COUNT_DISTINCT_FLAGGED, COUNT, COUNT_DISTINCT, SUM);
    for (Windowing windows :
        List.of(windows(HOP, 10, 5, 0), windows(CUMULATE, 10, 5, 0), windows(SESSION, 5, 5, 0))) {
      Script before = new Script().insert("a", 0, 1, "x", true).insert("a", 4, 2, "x", true);
      Result result =
          harness(windows, List.of(SUM, COUNT_DISTINCT), false)
              .checkEdit(
                  before.watermark(4),
                  harness(windows, edited, false),
                  new Script().insert("a", 5, 2, "x", true));
      assertThat(result.changes()).contains("+I[a, 1, 1, 2, 5, 0, 10, 9]");
    }
  }

  @Test
  void windowsHoldMoreKeysThanFitInMemoryAtOnce() {
    Script script = new Script();
    IntStream.range(0, 40_000).forEach(i -> script.insert("k" + i % 20_000, i / 4000, 1, "", true));
    assertThat(harness(windows(HOP, 10, 5, 0), List.of(SUM), false).run(script).rows())
        .hasSize(60_000)
        .filteredOn(row -> row.endsWith(", 2, 0, 10, 9]"))
        .hasSize(20_000);
  }
}
