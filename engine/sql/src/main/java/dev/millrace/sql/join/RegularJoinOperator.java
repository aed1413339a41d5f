package dev.millrace.sql.join;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.RowRewriter;
import org.jspecify.annotations.Nullable;

/** Joins two inputs with no bound in time, and keeps the result up to date as either changes. */
final class RegularJoinOperator implements Operator {
  /** The rows of one input. */
  private record Tables(MapTable counted, @Nullable MapTable packs) {}

  private final JoinSpec spec;
  private final JoinType type;

  /** A semi or anti join whose left rows need only know whether their key is on the right. */
  private final boolean byPresence;

  /** A semi or anti join in which a left row that has found a partner never changes again. */
  private final boolean firstMatchSettles;

  private Side left;
  private Side right;

  RegularJoinOperator(JoinSpec spec) {
    this.spec = spec;
    this.type = spec.type();
    this.byPresence = !type.emitsPairs() && spec.condition() == null;
    this.firstMatchSettles =
        !type.emitsPairs() && !spec.left().updating() && !spec.right().updating();
  }

  @Override
  public void open(OperatorContext context) {
    Tables leftRows = restore(context.state(), 0);
    Tables rightRows = restore(context.state(), 1);
    left = new Side(0, leftRows, rightRows, context.output());
    right = new Side(1, rightRows, leftRows, context.output());
  }

  @Override
  public void process(int input, Batch batch) {
    (input == 0 ? left : right).process((RowBatch) batch);
  }

  private Tables restore(StateStore state, int input) {
    RowLayout layout = spec.side(input).layout();
    Tables rows = tables(state, input, layout);
    RowRewriter rewriter = layout.rewriter(state).orElse(null);
    if (rewriter != null) {
      Tables old = tables(state, input, rewriter.from());
      RowCounts.move(old.counted, rows.counted, 0, rewriter);
      if (old.packs != null && rows.packs != null) {
        RowPacks.move(old.packs, rows.packs, rewriter);
      }
    }
    return rows;
  }

  private Tables tables(StateStore state, int input, RowLayout layout) {
    return new Tables(
        table(state, input, layout),
        RowPacks.suit(spec, input)
            ? state.maps(RowPacks.table(layout), spec.side(input).ttlMillis())
            : null);
  }

  private MapTable table(StateStore state, int input, RowLayout layout) {
    long ttl = spec.side(input).ttlMillis();
    if (!type.preserves(input)) {
      return state.maps(layout.table(), ttl);
    }
    // Only a condition makes a scan leave its place, and an edit may add one.
    SortedTable rows = state.sortedMaps(layout.table(), ttl);
    return spec.condition() == null ? rows.withoutOrder() : rows;
  }

  /** Applies the changes of one input. */
  private final class Side implements Prober.Visitor {
    private final MapTable rows;
    private final MapTable otherRows;
    private final @Nullable MapTable otherPacks;
    private final @Nullable RowPacks packs;
    private final boolean preserved;
    private final boolean otherPreserved;
    private final SideBatch batch;
    private final JoinOutput output;
    private final Prober prober;
    private final RowCounts own = new RowCounts();
    private final RowCounts other = new RowCounts();
    private final Key key = new Key();
    private final ByteWriter subkey = new ByteWriter();

    private boolean adds;
    private byte change;
    private long partners;

    Side(int input, Tables ofInput, Tables ofOther, Output results) {
      this.rows = ofInput.counted;
      this.otherRows = ofOther.counted;
      this.otherPacks = ofOther.packs;
      // With a time to live, a row renews its equals, and so has to find them.
      this.packs =
          ofInput.packs != null && spec.side(input).ttlMillis() == StateStore.FOREVER
              ? new RowPacks(ofInput.packs, rows)
              : null;
      this.preserved = type.preserves(input);
      this.otherPreserved = type.preserves(1 - input);
      this.batch = new SideBatch(spec.side(input));
      this.output = new JoinOutput(spec, input, batch, results);
      this.prober = new Prober(spec, input, batch, this);
    }

    void process(RowBatch changes) {
      batch.load(changes);
      rows.prefetch(batch.keys());
      prober.probe(otherRows, otherPacks, null);
      output.flush();
      if (packs != null) {
        packs.store(batch);
      }
    }

    @Override
    public boolean wantsPartners(int row) {
      // A left row of a semi or anti join remembers whether it was emitted.
      boolean leavesKnowingAll =
          preserved && !type.emitsPairs() && !Change.adds(batch.rows().change(row));
      return batch.isJoinable(row) && !leavesKnowingAll;
    }

    @Override
    public boolean begin(int row) {
      change = batch.rows().change(row);
      adds = Change.adds(change);
      if (type != JoinType.INNER && type != JoinType.SEMI) {
        change = adds ? Change.INSERT : Change.DELETE;
      }
      partners = 0;
      if (!batch.isJoinable(row)) {
        output.alone(row, preserved && type.showsAlone(0) ? 1 : 0, change);
        return false;
      }
      if (packs != null) {
        return true;
      }
      batch.write(row, subkey.reset());
      own.seek(rows, batch.key(row, key), subkey);
      if (!adds && own.copies == 0) {
        // The row has expired, and rows that came since were never paired with it.
        return false;
      }
      own.copies += adds ? 1 : -1;
      if (byPresence && !preserved && own.copies != (adds ? 1 : 0)) {
        own.write(rows);
        return false;
      }
      return true;
    }

    @Override
    public boolean match(int row, ByteReader partner, long copies) {
      partners += copies;
      if (!otherPreserved || !prober.edit(otherRows)) {
        output.pair(row, partner, type.emitsPairs() ? copies : 0, change);
        return !(preserved && firstMatchSettles);
      }
      other.read(otherRows);
      other.partners = adds ? other.partners + 1 : byPresence ? 0 : Math.max(0, other.partners - 1);
      long alone = type.showsAlone(other.partners) ? other.copies : 0;
      output.partnerAlone(partner, other.alone - alone, Change.DELETE);
      output.pair(row, partner, type.emitsPairs() ? copies : 0, change);
      output.partnerAlone(partner, alone - other.alone, Change.INSERT);
      other.alone = alone;
      other.copies = firstMatchSettles ? 0 : other.copies;
      other.write(otherRows);
      return true;
    }

    @Override
    public void end(int row) {
      if (preserved) {
        boolean alone = adds ? type.showsAlone(partners) : own.alone > 0;
        if (alone) {
          output.alone(row, 1, change);
          own.alone += adds ? 1 : -1;
        }
        if (firstMatchSettles && partners > 0) {
          return;
        }
        own.partners = adds ? partners : own.partners;
      }
      if (packs == null) {
        own.write(rows);
      }
    }
  }
}
