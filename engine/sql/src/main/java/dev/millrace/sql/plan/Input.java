package dev.millrace.sql.plan;

import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A stream on its way into an operator.
 *
 * @param keys the columns that route it; null if it stays in its subtask
 */
public record Input(PlannedStream stream, @Nullable List<Integer> keys) {
  /**
   * The stream's unique keys whose changes are still in order after the operator. An update that
   * changes a routing column goes to two subtasks, so its halves can overtake each other.
   */
  public List<ImmutableBitSet> orderedKeys() {
    if (keys == null || !stream.updating()) {
      return stream.uniqueKeys();
    }
    ImmutableBitSet routing = ImmutableBitSet.of(keys);
    return stream.uniqueKeys().stream().filter(key -> key.contains(routing)).toList();
  }
}
