package dev.millrace.sql.match;

import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.aggregate.function.Aggregator;
import dev.millrace.sql.aggregate.function.ValueSpace;
import dev.millrace.sql.expression.Projection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes terms for candidates. */
final class TermValues {
  private interface Reader {
    @Nullable Object read(Candidate candidate, long time);
  }

  private final History history;
  private final Reader[] readers;

  TermValues(List<Term> terms, History history, OperatorContext context) {
    this.history = history;
    readers = terms.stream().map(term -> readerOf(term, context)).toArray(Reader[]::new);
  }

  /** The time is that at which the candidate is looked at. */
  @Nullable Object value(int term, Candidate candidate, long time) {
    return readers[term].read(candidate, time);
  }

  private Reader readerOf(Term term, OperatorContext context) {
    if (term instanceof Term.Navigation navigation) {
      return (candidate, time) -> navigate(navigation, candidate);
    } else if (term instanceof Term.Aggregate aggregate) {
      return aggregating(aggregate, context.state());
    }
    boolean processing = ((Term.Time) term).processing();
    return (candidate, time) -> processing ? context.now() : time;
  }

  private @Nullable Object navigate(Term.Navigation to, Candidate candidate) {
    int rows = candidate.rowCount(to.variable());
    if (to.offset() >= rows) {
      return null;
    }
    int index = to.first() ? to.offset() : rows - 1 - to.offset();
    return history.value(candidate.firstRow(to.variable()) + index, to.column());
  }

  private Reader aggregating(Term.Aggregate term, StateStore store) {
    Projection arguments = term.arguments().get();
    Aggregator aggregator =
        new Aggregator(term.call(), ValueSpace.perKey(store, StateStore.FOREVER));
    RowBatchBuilder result = new RowBatchBuilder(term.call().resultTypes());
    return (candidate, time) -> {
      int group = aggregator.group(history.key, 0);
      int count = candidate.rowCount(term.variable());
      if (count > 0) {
        RowBatch rows = history.gather(candidate.firstRow(term.variable()), count);
        // The aggregator has one group, and its number is 0.
        aggregator.accumulate(arguments.apply(rows), new int[count], 0, count);
      }
      aggregator.result(group, result, 0);
      result.endRow(Change.INSERT);
      aggregator.discard(group);
      aggregator.clear();
      return result.build().column(0).get(0);
    };
  }
}
