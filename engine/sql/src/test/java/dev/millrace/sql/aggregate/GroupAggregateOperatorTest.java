package dev.millrace.sql.aggregate;

import static dev.millrace.sql.aggregate.ModelCall.COUNT;
import static dev.millrace.sql.aggregate.ModelCall.COUNT_DISTINCT;
import static dev.millrace.sql.aggregate.ModelCall.COUNT_DISTINCT_FLAGGED;
import static dev.millrace.sql.aggregate.ModelCall.LISTAGG;
import static dev.millrace.sql.aggregate.ModelCall.MIN;
import static dev.millrace.sql.aggregate.ModelCall.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.runtime.testing.Result;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.aggregate.function.AggregateKind;
import dev.millrace.sql.aggregate.function.Aggregates;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupAggregateOperatorTest {
  private static final List<ModelCall> ORDERED =
      List.of(
          LISTAGG,
          ModelCall.ofTexts(AggregateKind.FIRST_VALUE, values -> values.get(0)),
          ModelCall.ofTexts(AggregateKind.LAST_VALUE, values -> values.get(values.size() - 1)));

  private static OperatorHarness harness(List<ModelCall> calls, boolean retracting, long ttl) {
    Aggregates aggregates = ModelCall.aggregates(calls, retracting);
    return OperatorHarness.of(
            () -> new GroupAggregateOperator(new AggregateLayout(1, aggregates, false), ttl))
        .input(Sample.TYPES, 0)
        .schema(AggregateSchema.of("key", aggregates).text())
        .trials(4);
  }

  private static List<String> expected(List<ModelCall> calls, List<Sample> rows) {
    return rows.stream().collect(Collectors.groupingBy(Sample::key)).values().stream()
        .map(group -> ModelCall.row(calls, group))
        .sorted()
        .toList();
  }

  private static List<Sample> insertRandom(Script script, int count) {
    Random random = new Random(count);
    List<Sample> rows = IntStream.range(0, count).mapToObj(i -> Sample.random(random, 0)).toList();
    rows.forEach(row -> row.insertInto(script));
    return rows;
  }

  @Test
  void aggregatesInserts() {
    for (List<ModelCall> calls : List.of(ModelCall.UNORDERED, ORDERED)) {
      Script script = new Script();
      List<Sample> rows = insertRandom(script, 40);
      assertThat(harness(calls, false, 0).check(script).rows()).isEqualTo(expected(calls, rows));
    }
  }

  @Test
  void forgetsRetractedRows() {
    for (int seed = 0; seed < 8; seed++) {
      List<ModelCall> calls = seed % 2 == 0 ? ModelCall.UNORDERED : ORDERED;
      Random random = new Random(seed);
      Script script = new Script();
      List<Sample> live = new ArrayList<>();
      for (int step = 0; step < 80; step++) {
        if (live.isEmpty() || random.nextInt(5) < 3) {
          live.add(Sample.random(random, 0));
          live.get(live.size() - 1).insertInto(script);
        } else {
          // Of equal values, the oldest is the one that goes.
          Sample any = live.get(random.nextInt(live.size()));
          Sample oldest =
              live.stream()
                  .filter(r -> r.key().equals(any.key()) && Objects.equals(r.text(), any.text()))
                  .findFirst()
                  .orElseThrow();
          live.remove(oldest);
          oldest.deleteFrom(script);
        }
      }
      assertThat(harness(calls, true, 0).check(script).rows()).isEqualTo(expected(calls, live));

      live.forEach(row -> row.deleteFrom(script));
      Result emptied = harness(calls, true, 0).check(script);
      assertThat(emptied.rows()).isEmpty();
      assertThat(emptied.stateEntries()).isZero();
    }
  }

  @Test
  void combiningChangesNoResult() {
    Aggregates aggregates = ModelCall.aggregates(ModelCall.COMBINABLE, false);
    Script script = new Script();
    List<Sample> rows = insertRandom(script, 60);
    Result result =
        OperatorHarness.of(
                () ->
                    new Combined(
                        new AggregateLayout(1, aggregates, false),
                        Scopes.SINGLE,
                        new GroupAggregateOperator(new AggregateLayout(1, aggregates, true), 0)))
            .input(Sample.TYPES, 0)
            .check(script);
    assertThat(result.rows()).isEqualTo(expected(ModelCall.COMBINABLE, rows));
  }

  @Test
  void foldsUpdatesAndIsSilentWhenNothingChanged() {
    Script script = new Script();
    script.insert("a", 0, 5, null, null).insert("a", 0, 3, null, null).clock(1);
    script.insert("a", 0, 4, null, null).clock(2);
    script.insert("a", 0, 2, null, null).insert("a", 0, 1, null, null);
    assertThat(harness(List.of(MIN), false, 0).run(script).changes())
        .containsExactly("+I[a, 3]", "-U[a, 3]", "+U[a, 1]");
    assertThat(harness(List.of(), false, 0).run(script).changes()).containsExactly("+I[a]");
  }

  @Test
  void expiredKeyStartsAgainAndIgnoresRetractions() {
    Script script = new Script().insert("a", 0, 5, null, null).clock(200);
    script.delete("a", 0, 5, null, null).insert("a", 0, 7, null, null);
    assertThat(harness(List.of(SUM, MIN), true, 100).run(script).changes())
        .containsExactly("+I[a, 5, 5]", "+I[a, 7, 7]");
  }

  @Test
  void retractsWhatWasSentAfterSingleValuesExpire() {
    Script script = new Script().insert("a", 0, 1, null, null).clock(80);
    script.insert("a", 0, 5, null, null).clock(160).insert("a", 0, 6, null, null);
    assertThat(harness(List.of(MIN), true, 100).run(script).changes())
        .endsWith("-U[a, 1]", "+U[a, 5]");
  }

  @Test
  void stateWithATimeToLiveDoesNotGrow() {
    assertThat(entriesAfter(2000)).isEqualTo(entriesAfter(200));
  }

  private static long entriesAfter(int steps) {
    Script script = new Script().keepOpen();
    for (int step = 0; step < steps; step++) {
      script.clock(10L * step);
      script.insert("hot", 0, step, null, null).insert("k" + step, 0, 1, null, null);
    }
    return harness(List.of(COUNT_DISTINCT), false, 100).run(script).stateEntries();
  }

  @Test
  void addedAndReorderedAggregatesKeepTheOthers() {
    Script before = new Script().insert("a", 0, 1, "x", true).insert("a", 0, 2, "y", true);
    Script after = new Script().insert("a", 0, 2, "z", true).insert("a", 0, 3, null, true);
    List<ModelCall> edited = List.of(COUNT_DISTINCT_FLAGGED, LISTAGG, COUNT, COUNT_DISTINCT, SUM);
    Result result =
        harness(List.of(SUM, COUNT_DISTINCT, LISTAGG), false, 0)
            .trials(0)
            .checkEdit(before, harness(edited, false, 0), after);
    assertThat(result.changes())
        .containsExactly("-U[a, 0, x,y, 0, 2, 3]", "+U[a, 2, x,y,z, 2, 3, 8]");
  }

  @Test
  void holdsMoreKeysThanFitInMemoryAtOnce() {
    Script script = new Script();
    IntStream.range(0, 40_000).forEach(i -> script.insert("k" + i % 20_000, 0, 1, null, null));
    assertThat(harness(List.of(SUM), false, 0).run(script).rows())
        .hasSize(20_000)
        .allMatch(row -> row.endsWith(", 2]"));
  }
}
