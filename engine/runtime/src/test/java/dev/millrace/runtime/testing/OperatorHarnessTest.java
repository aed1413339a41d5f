package dev.millrace.runtime.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowEmitter;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.store.OperatorState;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorHarnessTest {
  private static final List<DataType> INPUT = List.of(DataType.STRING);

  private enum Flaw {
    NONE,
    KEEPS_STATE_ELSEWHERE,
    RETRACTS_TOO_MUCH
  }

  private static final class Count implements Operator {
    private final Flaw flaw;
    private final long step;
    private ValueTable counts;
    private RowEmitter out;

    Count(Flaw flaw, long step) {
      this.flaw = flaw;
      this.step = step;
    }

    @Override
    public void open(OperatorContext context) {
      counts =
          (flaw == Flaw.KEEPS_STATE_ELSEWHERE
                  ? new OperatorState(1, context::now)
                  : context.state())
              .values("counts", 100);
      out = new RowEmitter(List.of(DataType.STRING, DataType.BIGINT), context.output());
    }

    @Override
    public void process(int input, Batch batch) {
      Keys keys = new RowKeys(INPUT, new int[] {0}).keys(batch);
      for (int row = 0; row < batch.size(); row++) {
        boolean known = counts.seek(keys.get(row));
        counts.edit(Long.BYTES);
        long count = Words.getLong(counts.valueArray(), counts.valueOffset());
        Words.setLong(counts.valueArray(), counts.valueOffset(), count + step);
        if (known || flaw == Flaw.RETRACTS_TOO_MUCH) {
          emit((RowBatch) batch, row, count, Change.UPDATE_BEFORE);
        }
        emit((RowBatch) batch, row, count + step, known ? Change.UPDATE_AFTER : Change.INSERT);
      }
      out.flush();
    }

    private void emit(RowBatch batch, int row, long count, byte change) {
      out.rows().addFrom(batch, row, 0);
      out.column(1).addLong(count);
      out.endRow(change);
    }
  }

  private static OperatorHarness harness(Flaw flaw, long step) {
    return OperatorHarness.of(() -> new Count(flaw, step)).input(INPUT, 0);
  }

  private static Script script() {
    return new Script().insert("a").insert("b").watermark(3).insert("a");
  }

  @Test
  void passesASoundOperator() {
    Result result = harness(Flaw.NONE, 1).check(script().keepOpen());
    assertThat(result.rows()).containsExactly("[a, 2]", "[b, 1]");
    assertThat(result.changes()).containsExactly("+I[a, 1]", "+I[b, 1]", "-U[a, 1]", "+U[a, 2]");
    assertThat(result.watermark()).isEqualTo(3);
    assertThat(result.stateEntries()).isEqualTo(2);
  }

  @Test
  void removesExpiredStateBeforeItMeasures() {
    assertThat(harness(Flaw.NONE, 1).check(script().clock(100)).stateEntries()).isZero();
  }

  @Test
  void restoresUnderAnEditedOperator() {
    Result result =
        harness(Flaw.NONE, 1).checkEdit(script(), harness(Flaw.NONE, 10), new Script().insert("a"));
    assertThat(result.changes()).containsExactly("-U[a, 2]", "+U[a, 12]");
  }

  @Test
  void catchesStateOutsideTheStore() {
    assertThatThrownBy(() -> harness(Flaw.KEEPS_STATE_ELSEWHERE, 1).check(script()))
        .hasMessageContaining("rows of trial 1");
  }

  @Test
  void catchesARetractionWithoutItsRow() {
    assertThatThrownBy(() -> harness(Flaw.RETRACTS_TOO_MUCH, 1).run(script()))
        .hasMessageContaining("A retraction precedes its row: [a, 0]");
  }
}
