package dev.millrace.sql.over;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.expression.Projection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The calls that share one window. Their results come in this order: aggregates, lags, rankings.
 *
 * @param arguments makes, from the input, the columns that the aggregates and lags name
 */
record OverCalls(
    Frame frame,
    Supplier<Projection> arguments,
    Aggregates aggregates,
    List<Lag> lags,
    List<Ranking> rankings) {

  /** The columns of LAG's three arguments. The label names its state. */
  record Lag(String label, int value, int offset, int fallback) {}

  enum Ranking {
    ROW_NUMBER,
    RANK,
    DENSE_RANK
  }

  List<DataType> argumentTypes() {
    return aggregates.inputTypes();
  }

  List<DataType> resultTypes() {
    List<DataType> types = new ArrayList<>(aggregates.resultTypes());
    lags.forEach(lag -> types.add(argumentTypes().get(lag.value())));
    rankings.forEach(ranking -> types.add(DataType.BIGINT));
    return types;
  }
}
