package dev.millrace.sql.window;

import dev.millrace.runtime.row.RowBatch;
import dev.millrace.sql.aggregate.Scopes;

/** Puts each row in its slice. A row that comes with its window has that for its slice. */
final class SliceScopes implements Scopes {
  private final WindowSpec spec;
  private final RowTimes times;
  private final WindowGrid grid;
  private final WindowClock clock;

  // Neighbouring rows mostly share a slice, which spares them the division.
  private long lastStart;
  private long lastEnd;
  private long lastScope;

  SliceScopes(WindowSpec spec, RowTimes times) {
    this.spec = spec;
    this.times = times;
    grid = new WindowGrid(spec.windowing());
    clock = spec.newClock();
  }

  @Override
  public long of(RowBatch batch, int row) {
    if (spec.attached()) {
      int column = spec.timeColumn();
      return batch.column(column).isNull(row) ? NONE : batch.longs(column)[row];
    }
    long time = times.of(batch, row);
    if (time == RowTimes.NONE) {
      return NONE;
    }
    if (time < lastStart || time >= lastEnd) {
      lastEnd = grid.sliceOf(time);
      lastStart = lastEnd - grid.sliceWidth();
      lastScope = grid.lastEndOf(lastEnd) < lastEnd ? NONE : lastEnd;
    }
    return lastScope;
  }

  @Override
  public long closedThrough(long watermark) {
    return clock.closedThrough(watermark);
  }
}
