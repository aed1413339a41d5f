package dev.millrace.connectors.jdbc;

import dev.millrace.runtime.connector.FixedSplits;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.SourceReader;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.Condition;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table once, each part as a split.
 *
 * @param timeColumn the name of the event time, if it is a physical column
 */
record Scan(JdbcTable table, List<Field> fields, Condition condition, @Nullable String timeColumn)
    implements Source {
  @Override
  public boolean isBounded() {
    return true;
  }

  @Override
  public SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored) {
    return new FixedSplits(
        IntStream.range(0, table.ranges.size())
            .mapToObj(
                i -> new Split("part-" + i, ScanPosition.startOf(table.ranges.get(i)).encode()))
            .toList(),
        restored);
  }

  @Override
  public SourceReader createReader(SubtaskContext context) {
    return split -> new ScanReader(this, ScanPosition.decode(split.position()), context);
  }
}
