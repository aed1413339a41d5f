package dev.millrace.benchmarks.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.benchmarks.faults.job.Event;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CheckerTest {
  private final Checker checker = new Checker("file");

  @Test
  void theAnswerHasRowsWindowsPairsAndRunningSums() {
    assertThat(Checker.answer(List.of(new Event(0, 7, 5, 0), new Event(1, 7, 3, 0))))
        .containsExactlyInAnyOrder(
            "row 0 5", "row 1 3", "sum 0 5", "sum 1 8", "pair 0 5", "pair 1 5", "window 0 8");
  }

  @Test
  void eachKindOfBreachIsNamed() {
    assertThatThrownBy(() -> checker.look(List.of("a", "a"))).hasMessageContaining("1 doubled");
    checker.look(List.of("a", "b"));
    assertThatThrownBy(() -> checker.look(List.of("b"))).hasMessageContaining("1 withdrawn");
    assertThatThrownBy(() -> checker.requireNothingBut(Set.of("a")))
        .hasMessageContaining("1 wrong");
    assertThatThrownBy(() -> checker.requireAll(Set.of("a", "b", "c")))
        .hasMessageContaining("1 lost");
  }
}
