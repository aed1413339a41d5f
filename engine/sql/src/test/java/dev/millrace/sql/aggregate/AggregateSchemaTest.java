package dev.millrace.sql.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.state.StateSpec.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class AggregateSchemaTest {
  private static AggregateSchema schema(boolean retracting, String... calls) {
    return new AggregateSchema("(k)", retracting, List.of(calls));
  }

  private static Verdict edit(AggregateSchema from, AggregateSchema to) {
    return to.check(from.text());
  }

  @Test
  void keepsStateWhenAggregatesAreAddedOrReordered() {
    AggregateSchema stored = schema(false, "SUM(a)", "MIN(b)");
    assertThat(edit(stored, stored)).isEqualTo(Verdict.UNCHANGED);
    assertThat(edit(stored, schema(false, "MIN(b)", "SUM(a)")).kept()).isTrue();
    assertThat(edit(stored, schema(false, "MIN(b)", "MAX(b)", "SUM(a)")))
        .isEqualTo(
            new Verdict(true, "MAX(b) is new and starts empty; the others keep their values"));
  }

  @Test
  void namesWhatIsLost() {
    AggregateSchema stored = schema(false, "SUM(a)", "MIN(b)");
    assertThat(edit(stored, schema(false, "SUM(a)")))
        .isEqualTo(new Verdict(false, "MIN(b) is removed"));
    assertThat(edit(stored, schema(false, "SUM(a)", "MAX(b)")))
        .isEqualTo(new Verdict(false, "MIN(b) is replaced by MAX(b)"));
    assertThat(edit(stored, new AggregateSchema("(j)", false, stored.aggregates())))
        .isEqualTo(new Verdict(false, "it was grouped by (k) and is now grouped by (j)"));
    assertThat(edit(stored, schema(true, "SUM(a)", "MIN(b)")).kept()).isFalse();
    assertThat(stored.check("rows of a join").kept()).isFalse();
  }

  @Test
  void aNewAggregateCannotStartEmptyOnUpdatingInput() {
    AggregateSchema stored = schema(true, "SUM(a)", "MIN(b)");
    assertThat(edit(stored, schema(true, "MIN(b)", "SUM(a)")).kept()).isTrue();
    assertThat(edit(stored, schema(true, "SUM(a)", "MIN(b)", "COUNT(*)")).kept()).isFalse();
  }
}
