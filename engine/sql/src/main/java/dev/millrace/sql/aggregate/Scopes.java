package dev.millrace.sql.aggregate;

import dev.millrace.runtime.row.RowBatch;

/** Divides the rows of a key among groups, such as slices of time. One thread uses an instance. */
public interface Scopes {
  /** As a row's scope: it belongs to no group. */
  long NONE = Long.MIN_VALUE;

  /** One group for each key, which never closes. */
  Scopes SINGLE =
      new Scopes() {
        @Override
        public long of(RowBatch batch, int row) {
          return 0;
        }

        @Override
        public long closedThrough(long watermark) {
          return NONE;
        }
      };

  long of(RowBatch batch, int row);

  /** The highest scope that a watermark closes. */
  long closedThrough(long watermark);
}
