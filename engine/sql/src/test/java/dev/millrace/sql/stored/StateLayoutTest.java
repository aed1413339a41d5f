package dev.millrace.sql.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.state.StateSpec.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class StateLayoutTest {
  private static final StoredColumn ID = new StoredColumn("t.id", DataType.INT);
  private static final StoredColumn TAGS =
      new StoredColumn("t.tags", DataType.array(DataType.STRING));
  private static final String STORED = layout(ID, TAGS).schema();

  @Test
  void anotherOrderOrAWiderIntegerKeepsTheState() {
    assertThat(layout(TAGS, new StoredColumn("t.id", DataType.BIGINT)).check(STORED))
        .isEqualTo(Verdict.UNCHANGED);
  }

  @Test
  void aSubsetKeepsTheStateAndSaysWhatGoes() {
    assertThat(layout(ID).check(STORED))
        .isEqualTo(new Verdict(true, "the stored left rows are kept without t.tags"));
  }

  @Test
  void aColumnThatWasNeverStoredIsNamed() {
    assertThat(layout(ID, new StoredColumn("t.price", DataType.DOUBLE)).check(STORED))
        .isEqualTo(
            new Verdict(
                false, "the query now needs t.price, which was never stored with the left rows"));
    assertThat(layout(new StoredColumn("t.id", DataType.STRING)).check(STORED))
        .isEqualTo(new Verdict(false, "t.id was stored as INT and is now STRING"));
  }

  @Test
  void anotherMeaningLosesTheState() {
    assertThat(layout(ID, TAGS).with("join type", "FULL").check(STORED))
        .isEqualTo(new Verdict(false, "its join type was LEFT and is now FULL"));
    assertThat(layout(ID).check("SUM(t.id)").kept()).isFalse();
  }

  private static StateLayout layout(StoredColumn... columns) {
    return StateLayout.of(new RowLayout("left", List.of(columns))).with("join type", "LEFT");
  }
}
