package dev.millrace.sql.rank;

import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.sql.stored.RowsByKey;

/** Groups the rows of a batch by a rank's partition. */
final class Partitions extends RowsByKey {
  private final RowKeys extractor;

  Partitions(RankSpec spec) {
    extractor = new RowKeys(spec.types(), spec.partition());
  }

  void load(RowBatch batch) {
    load(extractor.keys(batch));
  }
}
