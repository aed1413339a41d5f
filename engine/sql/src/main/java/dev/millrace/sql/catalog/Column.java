package dev.millrace.sql.catalog;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.parser.Place;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A declared column of a table. */
public sealed interface Column {
  String name();

  DataType type();

  @Nullable String comment();

  /** A column that the connector's format reads and writes. */
  record Physical(String name, DataType type, @Nullable String comment) implements Column {}

  /** A column that the connector supplies under a key. A virtual one is never written. */
  record Metadata(
      String name,
      DataType type,
      @Nullable String comment,
      String key,
      boolean virtual,
      Place place)
      implements Column {}

  /**
   * A column that is derived from the others on reading.
   *
   * @param expression refers to physical and metadata columns by their index among all declared
   *     columns; a processing-time attribute is a bare call of PROCTIME
   * @param sql the expression as it was written
   */
  record Computed(
      String name, DataType type, @Nullable String comment, RexNode expression, String sql)
      implements Column {}
}
