package dev.millrace.sql.aggregate;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.sql.aggregate.function.Aggregates;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows that an aggregating operator takes: the key columns first, then whatever the calls read.
 *
 * @param combined whether a {@link CombineOperator} came before, which adds one more column
 */
public record AggregateLayout(int keyCount, Aggregates aggregates, boolean combined) {
  public int[] keyColumns() {
    return IntStream.range(0, keyCount).toArray();
  }

  public List<DataType> keyTypes() {
    return aggregates.inputTypes().subList(0, keyCount);
  }

  public RowKeys newKeys() {
    return new RowKeys(aggregates.inputTypes(), keyColumns());
  }

  public RowCodec keyCodec() {
    return new RowCodec(keyTypes());
  }

  /** The column that is null in a plain row, and otherwise holds a scope and a partial state. */
  int partialColumn() {
    return aggregates.inputTypes().size();
  }
}
