package dev.millrace.sql.rank;

import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.ValueTable;
import org.jspecify.annotations.Nullable;

/** The last rank that each partition keeps. */
final class RankEnds {
  private final RankRange range;
  private final boolean expires;
  private final @Nullable ValueTable ends;

  RankEnds(RankSpec spec, StateStore state) {
    range = spec.range();
    expires = spec.ttlMillis() != StateStore.FOREVER;
    ends = range.isConstant() ? null : state.values("ends", spec.ttlMillis());
  }

  /** The row is the partition's first in this batch. */
  long of(Key key, RowBatch batch, int row) {
    if (ends == null) {
      return range.end();
    }
    if (!ends.seek(key)) {
      int column = range.endColumn();
      long value = batch.column(column).isNull(row) ? 0 : Math.max(0, batch.longs(column)[row]);
      ends.edit(Long.BYTES);
      Words.setLong(ends.valueArray(), ends.valueOffset(), value + range.end());
    } else if (expires) {
      ends.edit(Long.BYTES);
    }
    return ends.value().readLong();
  }
}
