package dev.millrace.sql.aggregate;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.Keys;
import dev.millrace.sql.aggregate.function.Aggregator;
import java.util.function.IntConsumer;

/** Finds the group of each row in a batch, and adds the rows and partial states to them. */
public final class GroupFeeder {
  private final AggregateLayout layout;
  private final Aggregator aggregator;
  private final Scopes scopes;
  private final IntConsumer loader;
  private final RowKeys rowKeys;
  private final ByteReader partial = new ByteReader();
  private int[] rowGroups = {};

  /** The loader is told of each new group, before the group gets any row. */
  public GroupFeeder(
      AggregateLayout layout, Aggregator aggregator, Scopes scopes, IntConsumer loader) {
    this.layout = layout;
    this.aggregator = aggregator;
    this.scopes = scopes;
    this.loader = loader;
    this.rowKeys = layout.newKeys();
  }

  /**
   * Feeds a batch, leaving out the rows whose scope is {@code expiredThrough} or lower.
   *
   * @return how many rows were left out for that reason
   */
  public int feed(RowBatch batch, long expiredThrough) {
    if (rowGroups.length < batch.size()) {
      rowGroups = new int[batch.size()];
    }
    Keys keys = rowKeys.keys(batch);
    BytesVector partials =
        layout.combined() ? (BytesVector) batch.column(layout.partialColumn()) : null;
    int expired = 0;
    for (int row = 0; row < batch.size(); row++) {
      rowGroups[row] = Aggregator.SKIP;
      if (partials == null || partials.isNull(row)) {
        long scope = scopes.of(batch, row);
        if (scope > expiredThrough) {
          rowGroups[row] = group(keys, row, scope);
        } else if (scope != Scopes.NONE) {
          expired++;
        }
      } else {
        partial.point(partials.data, partials.starts[row], partials.lengths[row]);
        long scope = partial.readVarLong();
        if (scope > expiredThrough) {
          aggregator.merge(group(keys, row, scope), partial);
        } else {
          expired += partial.readVarInt();
        }
      }
    }
    aggregator.accumulate(batch, rowGroups, 0, batch.size());
    return expired;
  }

  private int group(Keys keys, int row, long scope) {
    int known = aggregator.groups().size();
    int group = aggregator.group(keys.get(row), scope);
    if (group == known) {
      loader.accept(group);
    }
    return group;
  }
}
