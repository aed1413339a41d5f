package dev.millrace.sql.basic;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.TableLayout;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.RowEmitter;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.sql.expression.Projection;
import dev.millrace.sql.parser.OnConflict;
import dev.millrace.sql.plan.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Shows one row for each primary key, of changes that may arrive out of order for it. It keeps the
 * rows of each key that have not been retracted, numbered by arrival.
 */
public final class MaterializeOperator implements Operator {
  /**
   * @param keyTexts writes a row's key as strings, for an error
   * @param identity the columns that find a row whose retraction differs from it, as one with
   *     {@code NOW()} does; empty if there are none
   * @param retracts whether an update is preceded by its UPDATE_BEFORE
   */
  public record Spec(
      String table,
      List<DataType> types,
      int[] key,
      Supplier<Projection> keyTexts,
      int[] identity,
      OnConflict onConflict,
      boolean updatingInput,
      boolean retracts,
      long ttlMillis) {}

  private final Spec spec;
  private final boolean showsNewest;
  private final RowKeys primaryKey;
  private final RowKeyMatcher sameKey;
  private final RowCodec codec;
  private final RowCodec identity;
  private final ByteWriter written = new ByteWriter();
  private final ByteWriter number = new ByteWriter();
  private final ByteWriter part = new ByteWriter();
  private final ByteWriter before = new ByteWriter();
  private final ByteWriter after = new ByteWriter();
  private final ByteReader reader = new ByteReader();
  private SortedTable live;
  private ValueTable contested;
  private RowEmitter out;

  public MaterializeOperator(Spec spec) {
    this.spec = spec;
    this.showsNewest = spec.onConflict == OnConflict.DEDUPLICATE;
    this.primaryKey = new RowKeys(spec.types, spec.key);
    this.sameKey = new RowKeyMatcher(spec.types, spec.key);
    this.codec = new RowCodec(spec.types);
    this.identity = new RowCodec(spec.types, spec.identity);
  }

  /** Describes the stored rows, for people who look into a snapshot. */
  public static List<TableLayout> tables(List<Column> rows) {
    return List.of(
        TableLayout.maps(
            "rows",
            Part.group(Part.of(Part.Form.ORDERED, "number")),
            Part.group(Part.of(Part.Form.SIZED, null), Column.stored(null, rows))));
  }

  @Override
  public void open(OperatorContext context) {
    live = context.state().sortedMaps("rows", spec.ttlMillis);
    contested = context.state().values("contested", StateStore.FOREVER);
    out = new RowEmitter(spec.types, context.output());
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    Keys keys = primaryKey.keys(rows);
    int row = 0;
    while (row < rows.size()) {
      Key key = keys.get(row);
      copyShown(key, before);
      if (Change.adds(rows.change(row))) {
        add(key, rows, row);
      } else if (sameKey.startsUpdate(rows, row)) {
        update(key, rows, row++);
      } else if (find(key, rows, row)) {
        live.remove();
      }
      copyShown(key, after);
      emitDifference();
      row++;
    }
    out.flush();
  }

  /** Rows can overlap while changes are under way, but not at a barrier. */
  @Override
  public void beforeSnapshot() {
    contested.scan();
    while (contested.next()) {
      copyShown(contested.key(), before);
      while (live.next()) {
        if (!startsWith(before, before.size())) {
          throw conflict();
        }
      }
      contested.remove();
    }
  }

  @Override
  public void finish() {
    beforeSnapshot();
  }

  private void add(Key key, RowBatch rows, int row) {
    encode(rows, row);
    if (!spec.updatingInput && before.size() > 0 && !showsNewest) {
      // The first row stays for good, so a later one need not be stored.
      if (spec.onConflict == OnConflict.ERROR && !equal(before, written)) {
        throw conflict();
      }
      return;
    }
    live.scanBackward(key);
    boolean taken = live.next();
    long next = taken ? live.subkey().readOrderedLong() + 1 : 0;
    number.reset().writeOrderedLong(next);
    live.seek(key, number);
    live.put(written);
    if (taken && spec.onConflict == OnConflict.ERROR) {
      contested.seek(key);
      contested.edit(0);
    }
  }

  private void update(Key key, RowBatch rows, int row) {
    if (find(key, rows, row)) {
      if (spec.onConflict == OnConflict.NOTHING) {
        encode(rows, row + 1);
        live.put(written);
        return;
      }
      live.remove();
    }
    add(key, rows, row + 1);
  }

  /** Stands on the stored row. One that has expired is left standing in the sink. */
  private boolean find(Key key, RowBatch rows, int row) {
    int identityLength = encode(rows, row);
    return findStart(key, written.size())
        || (spec.identity.length > 0 && findStart(key, identityLength));
  }

  private boolean findStart(Key key, int length) {
    live.scan(key);
    while (live.next()) {
      if (startsWith(written, length)) {
        return true;
      }
    }
    return false;
  }

  private boolean startsWith(ByteWriter wanted, int length) {
    int start = live.valueOffset();
    return live.valueLength() >= length
        && Arrays.equals(live.valueArray(), start, start + length, wanted.array(), 0, length);
  }

  /** Writes the row's identity and then the row, and returns the length of the first. */
  private int encode(RowBatch rows, int row) {
    identity.write(rows, row, part.reset());
    written.reset().writeSized(part.array(), 0, part.size());
    int identityLength = written.size();
    codec.write(rows, row, written);
    return identityLength;
  }

  /** Leaves the copy empty if the key has no row. */
  private void copyShown(Key key, ByteWriter copy) {
    if (showsNewest) {
      live.scanBackward(key);
    } else {
      live.scan(key);
    }
    copy.reset();
    if (live.next()) {
      copy.write(live.valueArray(), live.valueOffset(), live.valueLength());
    }
  }

  private void emitDifference() {
    if (equal(before, after)) {
      return;
    }
    if (before.size() == 0) {
      emit(after, Change.INSERT);
    } else if (after.size() == 0) {
      emit(before, Change.DELETE);
    } else {
      if (spec.retracts) {
        emit(before, Change.UPDATE_BEFORE);
      }
      emit(after, Change.UPDATE_AFTER);
    }
  }

  private void emit(ByteWriter stored, byte change) {
    decode(stored, out.rows());
    out.endRow(change);
  }

  private void decode(ByteWriter stored, RowBatchBuilder into) {
    reader.point(stored.array(), 0, stored.size());
    reader.skip(reader.readVarInt());
    codec.read(reader, into, 0);
  }

  private static boolean equal(ByteWriter first, ByteWriter second) {
    return Arrays.equals(first.array(), 0, first.size(), second.array(), 0, second.size());
  }

  private MillraceException conflict() {
    RowBatchBuilder shown = new RowBatchBuilder(spec.types);
    decode(before, shown);
    shown.endRow(Change.INSERT);
    return new MillraceException(
        ("Several rows for table '%s' have the primary key %s. Write ON CONFLICT DO NOTHING to keep"
                + " the first, or ON CONFLICT DO DEDUPLICATE to keep the last.")
            .formatted(spec.table, spec.keyTexts.get().apply(shown.build()).row(0)));
  }
}
