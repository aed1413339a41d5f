package dev.millrace.sql.rank;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.ValueTable;

/**
 * Passes the first rows of each partition as they arrive, and stores only a count. This is LIMIT,
 * and deduplication to the first row in processing time.
 */
final class FirstRowsOperator implements Operator {
  private final RankSpec spec;
  private final RowKeys extractor;
  private final ByteWriter value = new ByteWriter();
  private int[] passed = new int[0];
  private long[] ranks = new long[0];
  private ValueTable counts;
  private Output output;

  FirstRowsOperator(RankSpec spec) {
    this.spec = spec;
    this.extractor = new RowKeys(spec.types(), spec.partition());
  }

  @Override
  public void open(OperatorContext context) {
    counts = context.state().values("counts", spec.ttlMillis());
    output = context.output();
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch added = (RowBatch) batch;
    if (passed.length < added.size()) {
      passed = new int[added.size()];
      ranks = new long[added.size()];
    }
    Keys keys = extractor.keys(added);
    int count = 0;
    for (int row = 0; row < added.size(); row++) {
      long rank = 1 + (counts.seek(keys.get(row)) ? counts.value().readVarLong() : 0);
      if (rank <= spec.range().end()) {
        value.reset().writeVarLong(rank);
        counts.put(value);
        if (rank >= spec.range().start()) {
          ranks[count] = rank;
          passed[count++] = row;
        }
      }
    }
    if (count > 0) {
      RowBatch first = count == added.size() ? added : added.select(passed, count);
      output.emit(spec.numbered() ? RankOutput.withRanks(first, ranks) : first);
    }
  }
}
