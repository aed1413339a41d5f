package dev.millrace.sql.rank;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.StateStore;

/** Top-N over rows that may be retracted. It keeps them all, since any may move up. */
final class UpdatingTopNOperator implements Operator {
  private final RankSpec spec;
  private final Partitions partitions;
  private AllRows rows;
  private RankEnds ends;
  private RankOutput output;
  private TopChanges changes;

  UpdatingTopNOperator(RankSpec spec) {
    this.spec = spec;
    this.partitions = new Partitions(spec);
  }

  @Override
  public void open(OperatorContext context) {
    StateStore state = context.state();
    rows = new AllRows(spec, state);
    spec.layout().rewriter(state).ifPresent(old -> rows.moveFrom(state, old));
    ends = new RankEnds(spec, state);
    output = new RankOutput(spec, context.output());
    changes = new TopChanges(spec, rows.table(), rows, output);
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch changed = (RowBatch) batch;
    partitions.load(changed);
    int[] members = partitions.members();
    for (int partition = 0; partition < partitions.size(); partition++) {
      Key key = partitions.key(partition);
      long end = ends.of(key, changed, partitions.firstRow(partition));
      changes.remember(key, end);
      int count = partitions.list(partition);
      for (int i = 0; i < count; i++) {
        if (Change.adds(changed.change(members[i]))) {
          rows.add(key, changed, members[i]);
        } else {
          rows.retract(key, changed, members[i]);
        }
      }
      changes.emit(key, end);
    }
    output.flush();
  }
}
