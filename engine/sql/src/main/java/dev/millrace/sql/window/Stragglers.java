package dev.millrace.sql.window;

import dev.millrace.runtime.row.RowBatch;
import dev.millrace.sql.aggregate.AggregateLayout;
import dev.millrace.sql.aggregate.GroupFeeder;
import dev.millrace.sql.aggregate.Scopes;

/**
 * Feeds the rows of closed slices straight to a cumulation's running totals. A retraction has to go
 * there, since the row that it takes back has left its slice.
 */
final class Stragglers implements Scopes {
  private final SliceScopes slices;
  private final WindowGrid grid;
  private final SlicedGroups totals;
  private final GroupFeeder feeder;
  private long closed;

  Stragglers(AggregateLayout layout, SliceScopes slices, WindowGrid grid, SlicedGroups totals) {
    this.slices = slices;
    this.grid = grid;
    this.totals = totals;
    feeder = new GroupFeeder(layout, totals.aggregator(), this, totals::load);
  }

  /** Returns how many rows came too late even for that. */
  int feed(RowBatch batch, long closedThrough) {
    closed = closedThrough;
    int late = feeder.feed(batch, closedThrough);
    totals.store();
    return late;
  }

  @Override
  public long of(RowBatch batch, int row) {
    long slice = slices.of(batch, row);
    return slice == NONE || slice > closed ? NONE : grid.lastEndOf(slice);
  }

  @Override
  public long closedThrough(long watermark) {
    return slices.closedThrough(watermark);
  }
}
