package dev.millrace.sql.aggregate;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.Vector;
import dev.millrace.sql.aggregate.function.Aggregator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Compares each group's result with the one that it had when loaded, and emits the difference. */
final class ResultChanges {
  private static final int NO_ROW = -1;
  private static final int GROUPS_PER_BATCH = RowBatch.TARGET_SIZE / 2;

  private final Aggregator aggregator;
  private final boolean repeatsUnchanged;
  private final Output output;
  private final int keyCount;
  private final RowCodec keyCodec;
  private final ByteReader reader = new ByteReader();

  // Whole output rows, old and new, from which the changes are selected.
  private final RowBatchBuilder candidates;
  private int[] beforeRows = new int[16];
  private int[] afterRows = new int[16];
  private final int[] selected = new int[2 * GROUPS_PER_BATCH];
  private final byte[] kinds = new byte[2 * GROUPS_PER_BATCH];
  private int count;

  ResultChanges(
      AggregateLayout layout, Aggregator aggregator, boolean repeatsUnchanged, Output output) {
    this.aggregator = aggregator;
    this.repeatsUnchanged = repeatsUnchanged;
    this.output = output;
    keyCount = layout.keyCount();
    keyCodec = layout.keyCodec();
    List<DataType> types = new ArrayList<>(layout.keyTypes());
    types.addAll(layout.aggregates().resultTypes());
    candidates = new RowBatchBuilder(types);
  }

  /** To be called for each group in turn, before it gets rows. */
  void noteBefore(int group, boolean exists) {
    if (group == beforeRows.length) {
      beforeRows = Arrays.copyOf(beforeRows, 2 * group);
      afterRows = new int[2 * group];
    }
    beforeRows[group] = exists ? addCandidate(group) : NO_ROW;
  }

  boolean existed(int group) {
    return beforeRows[group] != NO_ROW;
  }

  private int addCandidate(int group) {
    keyCodec.read(aggregator.groups().key(group).into(reader), candidates, 0);
    aggregator.result(group, candidates, keyCount);
    candidates.endRow(Change.INSERT);
    return candidates.size() - 1;
  }

  void emit() {
    int groups = aggregator.groups().size();
    for (int group = 0; group < groups; group++) {
      afterRows[group] = aggregator.rowCount(group) > 0 ? addCandidate(group) : NO_ROW;
    }
    RowBatch rows = candidates.build();
    for (int first = 0; first < groups; first += GROUPS_PER_BATCH) {
      count = 0;
      boolean onlyInserts = true;
      for (int group = first; group < Math.min(groups, first + GROUPS_PER_BATCH); group++) {
        onlyInserts &= !selectChange(rows, beforeRows[group], afterRows[group]);
      }
      Vector[] columns = rows.select(selected, count).columns();
      output.emit(new RowBatch(columns, onlyInserts ? null : Arrays.copyOf(kinds, count), count));
    }
  }

  /** Tells whether it retracted a row. */
  private boolean selectChange(RowBatch rows, int before, int after) {
    if (before == NO_ROW) {
      if (after != NO_ROW) {
        select(after, Change.INSERT);
      }
      return false;
    }
    if (after == NO_ROW) {
      select(before, Change.DELETE);
    } else if (repeatsUnchanged || differ(rows, before, after)) {
      select(before, Change.UPDATE_BEFORE);
      select(after, Change.UPDATE_AFTER);
    } else {
      return false;
    }
    return true;
  }

  private void select(int row, byte kind) {
    selected[count] = row;
    kinds[count++] = kind;
  }

  private boolean differ(RowBatch rows, int a, int b) {
    for (int column = keyCount; column < rows.columns().length; column++) {
      if (!equal(rows.column(column), a, b)) {
        return true;
      }
    }
    return false;
  }

  private static boolean equal(Vector vector, int a, int b) {
    if (vector.isNull(a) || vector.isNull(b)) {
      return vector.isNull(a) == vector.isNull(b);
    } else if (vector instanceof LongVector longs) {
      return longs.values[a] == longs.values[b];
    } else if (vector instanceof DoubleVector doubles) {
      return Double.compare(doubles.values[a], doubles.values[b]) == 0;
    } else if (vector instanceof BytesVector bytes) {
      return bytes.bytes(a).equals(bytes.bytes(b));
    }
    return Objects.equals(vector.get(a), vector.get(b));
  }
}
