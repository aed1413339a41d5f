package dev.millrace.sql.rank;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.sql.stored.OpenWindows;

/** Top-N and deduplication within windows. The result is emitted once, when the window closes. */
final class WindowTopNOperator implements Operator {
  private final RankSpec spec;
  private final int endColumn;
  private final OpenWindows windows;
  private final Partitions partitions;
  private final BestRows best;
  private OperatorContext context;
  private Slices<SortedTable> slices;
  private RankOutput output;

  /**
   * @param endColumn the window's end, which is among the partition's columns
   */
  WindowTopNOperator(RankSpec spec, int endColumn, OpenWindows windows) {
    this.spec = spec;
    this.endColumn = endColumn;
    this.windows = windows;
    this.partitions = new Partitions(spec);
    this.best = new BestRows(spec);
  }

  @Override
  public void open(OperatorContext context) {
    this.context = context;
    slices = context.state().sortedSlices("best");
    spec.layout()
        .rewriter(context.state())
        .ifPresent(old -> OpenWindows.forEach(slices, table -> old.rewriteValues(table, 0)));
    output = new RankOutput(spec, context.output());
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch added = (RowBatch) batch;
    partitions.load(added);
    best.load(added);
    long[] ends = added.longs(endColumn);
    long capacity = spec.range().end();
    int[] rows = partitions.members();
    int late = 0;
    for (int partition = 0; partition < partitions.size(); partition++) {
      int count = partitions.list(partition);
      long end = ends[rows[0]];
      if (windows.isClosed(end, context.watermark())) {
        late += count;
      } else {
        SortedTable table = slices.getOrCreate(end);
        Key key = partitions.key(partition);
        count = best.shortlist(table, key, capacity, rows, count);
        best.admit(table, key, capacity, rows, count, null);
      }
    }
    if (late > 0) {
      context.droppedLate(late);
    }
  }

  @Override
  public long onWatermark(long watermark) {
    for (long end = slices.ceiling(Long.MIN_VALUE);
        windows.isClosed(end, watermark);
        end = slices.ceiling(end)) {
      emit(slices.getOrCreate(end));
      slices.dropThrough(end);
    }
    output.flush();
    return watermark;
  }

  private void emit(SortedTable window) {
    PartitionRanks ranks = new PartitionRanks();
    window.scanAll();
    while (window.next()) {
      long rank = ranks.next(window.key(), 1);
      if (rank >= spec.range().start()) {
        output.add(window.value(), rank, Change.INSERT);
      }
    }
  }
}
