package dev.millrace.sql.window;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.aggregate.AggregateLayout;
import dev.millrace.sql.aggregate.AggregateSchema;
import dev.millrace.sql.aggregate.function.Aggregator;
import dev.millrace.sql.aggregate.function.ValueSpace;

/** Aggregates the sessions of each key. */
final class SessionAggregation implements WindowOperator.Windows {
  private final RowKeys keys;
  private final Aggregator aggregator;
  private final Sessions sessions;
  private final WindowResults results;

  static Operator operator(AggregateLayout layout, WindowSpec spec) {
    return new WindowOperator(
        spec, (context, times) -> new SessionAggregation(layout, spec, context, times));
  }

  private SessionAggregation(
      AggregateLayout layout, WindowSpec spec, OperatorContext context, RowTimes times) {
    StateStore store = context.state();
    ValueSpace space = ValueSpace.perScope(store, StateStore.FOREVER);
    keys = layout.newKeys();
    aggregator = new Aggregator(layout.aggregates(), space);
    sessions = new Sessions(spec.windowing().sizeMillis(), times, store, aggregator, space);
    AggregateSchema.upgrade(store, aggregator).ifPresent(sessions::convert);
    results = new WindowResults(layout, spec, context.output());
  }

  @Override
  public int add(RowBatch batch, long closedThrough) {
    return sessions.add(batch, keys.keys(batch), closedThrough);
  }

  @Override
  public void close(long after, long through) {
    sessions.close(through, (group, start, end) -> results.emit(aggregator, group, start, end));
    results.flush();
  }

  @Override
  public long nextEnd(long after) {
    return sessions.nextEnd();
  }
}
