package dev.millrace.sql.join;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.stored.EncodedRows;
import dev.millrace.sql.stored.OpenWindows;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.RowRewriter;
import org.jspecify.annotations.Nullable;

/** Stores both inputs by window, joins them when the window closes, and drops it. */
final class WindowJoinOperator implements Operator {
  private final JoinSpec spec;
  private final JoinType type;
  private final int[] endColumns;
  private final OpenWindows windows;
  private final SideBatch[] batches;
  private final RowCounts counts = new RowCounts();
  private final Key key = new Key();
  private final ByteWriter subkey = new ByteWriter();
  private OperatorContext context;
  private Slices<? extends MapTable> leftSlices;
  private Slices<? extends MapTable> rightSlices;
  private JoinOutput output;

  /**
   * @param endColumns where each input has its window_end
   */
  WindowJoinOperator(JoinSpec spec, int[] endColumns, OpenWindows windows) {
    this.spec = spec;
    this.type = spec.type();
    this.endColumns = endColumns;
    this.windows = windows;
    this.batches = new SideBatch[] {new SideBatch(spec.left()), new SideBatch(spec.right())};
  }

  @Override
  public void open(OperatorContext context) {
    this.context = context;
    leftSlices = restore(context.state(), 0);
    rightSlices = restore(context.state(), 1);
    output = new JoinOutput(spec, 0, batches[0], context.output());
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch added = (RowBatch) batch;
    SideBatch rows = batches[input];
    rows.load(added);
    long[] ends = added.longs(endColumns[input]);
    int late = 0;
    MapTable window = null;
    for (int row = 0; row < added.size(); row++) {
      if (row == 0 || ends[row] != ends[row - 1]) {
        window =
            windows.isClosed(ends[row], context.watermark())
                ? null
                : (input == 0 ? leftSlices : rightSlices).getOrCreate(ends[row]);
      }
      if (window == null) {
        late++;
      } else if (rows.isJoinable(row) || type.preserves(input)) {
        rows.write(row, subkey.reset());
        counts.seek(window, rows.key(row, key), subkey);
        counts.copies++;
        counts.write(window);
      }
    }
    if (late > 0) {
      context.droppedLate(late);
    }
  }

  @Override
  public long onWatermark(long watermark) {
    WindowProbe probe = null;
    for (long end = firstEnd(); windows.isClosed(end, watermark); end = firstEnd()) {
      probe = probe == null ? new WindowProbe() : probe;
      probe.join(leftSlices.get(end), rightSlices.getOrCreate(end));
      leftSlices.dropThrough(end);
      rightSlices.dropThrough(end);
    }
    return watermark;
  }

  private long firstEnd() {
    return Math.min(leftSlices.ceiling(Long.MIN_VALUE), rightSlices.ceiling(Long.MIN_VALUE));
  }

  private Slices<? extends MapTable> restore(StateStore state, int input) {
    RowLayout layout = spec.side(input).layout();
    Slices<? extends MapTable> slices = slices(state, input, layout);
    layout.rewriter(state).ifPresent(old -> move(slices(state, input, old.from()), slices, old));
    return slices;
  }

  private Slices<? extends MapTable> slices(StateStore state, int input, RowLayout layout) {
    return input == 1 && type.preserves(1)
        ? state.sortedSlices(layout.table())
        : state.mapSlices(layout.table());
  }

  private static void move(
      Slices<? extends MapTable> from, Slices<? extends MapTable> to, RowRewriter rewriter) {
    for (long end = from.ceiling(Long.MIN_VALUE); end != Slices.NONE; end = from.ceiling(end)) {
      RowCounts.move(from.getOrCreate(end), to.getOrCreate(end), 0, rewriter);
      from.dropThrough(end);
    }
  }

  /** Reads a closed window's left rows back as batches, and probes its right rows with them. */
  private final class WindowProbe implements Prober.Visitor {
    private final EncodedRows leftRows = new EncodedRows(spec.left().types());
    private final long[] leftCopies = new long[Batch.TARGET_SIZE];
    private final Prober prober = new Prober(spec, 0, batches[0], this);
    private @Nullable MapTable marked;
    private long partners;

    void join(@Nullable MapTable left, MapTable right) {
      marked = type.preserves(1) ? right : null;
      if (left != null) {
        left.scanAll();
        while (left.next()) {
          counts.read(left);
          leftCopies[leftRows.size()] = counts.copies;
          leftRows.add(left.subkey());
          if (leftRows.isFull()) {
            probe(right);
          }
        }
        probe(right);
      }
      if (marked != null) {
        right.scanAll();
        while (right.next()) {
          counts.read(right);
          output.partnerAlone(
              right.subkey(), counts.partners == 0 ? counts.copies : 0, Change.INSERT);
        }
        output.flush();
      }
    }

    private void probe(MapTable right) {
      int size = leftRows.size();
      if (size > 0) {
        batches[0].load(new RowBatch(leftRows.take(), null, size));
        prober.probe(right, null);
        output.flush();
      }
    }

    @Override
    public boolean wantsPartners(int row) {
      return batches[0].isJoinable(row);
    }

    @Override
    public boolean match(int row, ByteReader partner, long copies) {
      partners += copies;
      output.pair(row, partner, type.emitsPairs() ? copies * leftCopies[row] : 0, Change.INSERT);
      if (marked != null && prober.edit(marked)) {
        counts.read(marked);
        if (counts.partners++ == 0) {
          counts.write(marked);
        }
      }
      return type.emitsPairs();
    }

    @Override
    public void end(int row) {
      if (type.preserves(0) && type.showsAlone(partners)) {
        output.alone(row, leftCopies[row], Change.INSERT);
      }
      partners = 0;
    }
  }
}
