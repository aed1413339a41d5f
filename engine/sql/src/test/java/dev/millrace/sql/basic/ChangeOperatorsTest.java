package dev.millrace.sql.basic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.runtime.testing.Result;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.parser.OnConflict;
import dev.millrace.sql.plan.Column;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ChangeOperatorsTest {
  private static final List<DataType> TYPES = List.of(DataType.STRING, DataType.BIGINT);
  private static final int[] KEY = {0};
  private static final Column NAME = Column.of("name", DataType.STRING, "t.name");
  private static final Column COUNT = Column.of("n", DataType.BIGINT, "t.n");

  @Test
  void normalizingRetractsWholeRowsAndDropsRepeats() {
    Result result =
        normalizing(NAME, COUNT)
            .check(
                new Script()
                    .updateAfter("a", 1)
                    .updateAfter("a", 1)
                    .insert("a", 2)
                    .delete("b", null)
                    .insert("b", 5)
                    .delete("b", null)
                    .updateBefore("a", 2)
                    .updateAfter("a", 3));
    assertThat(result.changes())
        .containsExactly(
            "+I[a, 1]", "-U[a, 1]", "+U[a, 2]", "+I[b, 5]", "-D[b, 5]", "-U[a, 2]", "+U[a, 3]");
    assertThat(result.stateEntries()).isEqualTo(1);
  }

  @Test
  void normalizedRowsGainAColumnAsNull() {
    Column added = Column.of("added", DataType.STRING, "t.added");
    Result result =
        normalizing(NAME, COUNT)
            .checkEdit(
                new Script().insert("a", 1),
                normalizing(NAME, added, COUNT),
                new Script().insert("a", "x", 2));
    assertThat(result.changes()).containsExactly("-U[a, null, 1]", "+U[a, x, 2]");
  }

  @Test
  void repeatingEmitsOnlyTheDifferenceOfCounts() {
    Result result =
        OperatorHarness.of(() -> new RepeatOperator(1, new RowKeyMatcher(TYPES, KEY)))
            .input(TYPES, KEY)
            .check(
                new Script()
                    .insert("a", 1)
                    .updateBefore("a", 1)
                    .updateAfter("a", 3)
                    .updateBefore("a", 3)
                    .updateAfter("a", 2));
    assertThat(result.changes()).containsExactly("+I[a]", "+I[a]", "+I[a]", "-D[a]");
  }

  @Test
  void materializingShowsOneRowOfEachKeyAndFreesTheRest() {
    Script script =
        new Script()
            .insert("a", 1)
            .insert("a", 2)
            .insert("b", 7)
            .insert("a", 3)
            .updateBefore("b", 7)
            .updateAfter("b", 8)
            .delete("a", 1)
            .insert("c", 1)
            .delete("c", 1);
    Result newest = materializing(OnConflict.DEDUPLICATE).check(script);
    assertThat(newest.rows()).containsExactly("[a, 3]", "[b, 8]");
    assertThat(newest.stateEntries()).isEqualTo(3);
    assertThat(materializing(OnConflict.NOTHING).check(script).rows())
        .containsExactly("[a, 2]", "[b, 8]");
  }

  private static OperatorHarness materializing(OnConflict onConflict) {
    MaterializeOperator.Spec spec =
        new MaterializeOperator.Spec(
            "t", TYPES, KEY, () -> rows -> rows, new int[0], onConflict, true, true, 0);
    return OperatorHarness.of(() -> new MaterializeOperator(spec)).input(TYPES, KEY);
  }

  private static OperatorHarness normalizing(Column... columns) {
    StoredColumns stored = new StoredColumns(List.of(columns));
    return OperatorHarness.of(() -> new NormalizeOperator(stored, KEY, 0))
        .input(stored.types(), KEY)
        .schema(stored.schema());
  }
}
