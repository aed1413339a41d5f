package dev.millrace.sql.rank;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.sort.SortColumn;
import dev.millrace.sql.stored.RowLayout;
import java.util.List;

/**
 * What all ranking operators are made from.
 *
 * @param newestFirst whether of two tied rows the later one ranks higher
 * @param numbered whether the rank is emitted, after the input's columns
 */
record RankSpec(
    RowLayout layout,
    int[] partition,
    List<SortColumn> order,
    boolean newestFirst,
    RankRange range,
    boolean numbered,
    long ttlMillis) {
  List<DataType> types() {
    return layout.types();
  }
}
