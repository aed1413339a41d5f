package dev.millrace.sql.window;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import java.util.Arrays;

/** TUMBLE, HOP and CUMULATE without an aggregate: emits each row once for each of its windows. */
final class AssignWindowsOperator implements Operator {
  private final WindowGrid grid;
  private final WindowClock clock;
  private final RowTimes times;
  private final SliceScopes slices;
  private final int[] rows = new int[Batch.TARGET_SIZE];
  private final long[] ends = new long[Batch.TARGET_SIZE];
  private OperatorContext context;

  AssignWindowsOperator(WindowSpec spec) {
    grid = new WindowGrid(spec.windowing());
    clock = spec.newClock();
    times = new RowTimes(spec);
    slices = new SliceScopes(spec, times);
  }

  @Override
  public void open(OperatorContext context) {
    this.context = context;
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch source = (RowBatch) batch;
    times.advanceTo(context.now());
    int count = 0;
    boolean unmoved = true;
    long lastSlice = SliceScopes.NONE;
    long firstEnd = 0;
    long lastEnd = 0;
    for (int row = 0; row < source.size(); row++) {
      long slice = slices.of(source, row);
      if (slice == SliceScopes.NONE) {
        continue;
      }
      if (slice != lastSlice) {
        lastSlice = slice;
        firstEnd = grid.endAtOrAfter(slice);
        lastEnd = grid.lastEndOf(slice);
      }
      for (long end = firstEnd; end <= lastEnd; end += grid.step()) {
        if (count == rows.length) {
          emit(source.select(rows, count));
          count = 0;
          unmoved = false;
        }
        unmoved &= count == row;
        rows[count] = row;
        ends[count++] = end;
      }
    }
    emit(unmoved && count == source.size() ? source : source.select(rows, count));
  }

  private void emit(RowBatch selected) {
    int size = selected.size();
    long[] starts = new long[size];
    long[] windowTimes = new long[size];
    for (int i = 0; i < size; i++) {
      boolean repeats = i > 0 && ends[i] == ends[i - 1];
      starts[i] = repeats ? starts[i - 1] : grid.startOf(ends[i]);
      windowTimes[i] = repeats ? windowTimes[i - 1] : clock.windowTime(ends[i]);
    }
    int width = selected.columns().length;
    Vector[] columns = Arrays.copyOf(selected.columns(), width + 3);
    columns[width] = new LongVector(starts, null);
    columns[width + 1] = new LongVector(Arrays.copyOf(ends, size), null);
    columns[width + 2] = new LongVector(windowTimes, null);
    context.output().emit(new RowBatch(columns, selected.changes(), size));
  }
}
