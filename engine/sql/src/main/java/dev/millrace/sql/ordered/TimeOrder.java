package dev.millrace.sql.ordered;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.sql.sort.SortColumn;
import java.util.List;

/**
 * The order in which an operator wants the rows of each partition.
 *
 * @param timeColumn the event-time column, or {@link #PROCESSING_TIME}
 * @param ties orders the rows of one millisecond; after that they keep their order of arrival
 */
public record TimeOrder(
    List<DataType> types, List<Integer> partition, int timeColumn, List<SortColumn> ties) {
  public static final int PROCESSING_TIME = -1;

  public boolean isEventTime() {
    return timeColumn != PROCESSING_TIME;
  }

  public RowKeys newKeys() {
    return new RowKeys(types(), partition.stream().mapToInt(Integer::intValue).toArray());
  }
}
