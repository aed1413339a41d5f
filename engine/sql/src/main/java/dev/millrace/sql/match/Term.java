package dev.millrace.sql.match;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.expression.Projection;
import java.util.function.Supplier;

/**
 * A value that a DEFINE or a MEASURE takes from a match. Their expressions read terms as columns.
 */
sealed interface Term {
  DataType type();

  /** A column of the row that is {@code offset} rows from the first or last of a variable. */
  record Navigation(int variable, boolean first, int offset, int column, DataType type)
      implements Term {}

  /** One aggregate call over the rows of a variable, on what the projection makes of them. */
  record Aggregate(int variable, Supplier<Projection> arguments, Aggregates call, DataType type)
      implements Term {}

  /** MATCH_ROWTIME or MATCH_PROCTIME. */
  record Time(boolean processing, DataType type) implements Term {}
}
