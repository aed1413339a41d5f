package dev.millrace.sql.aggregate;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.RowEmitter;
import dev.millrace.runtime.row.Vector;
import dev.millrace.sql.aggregate.function.Aggregator;
import dev.millrace.sql.aggregate.function.GroupTable;
import dev.millrace.sql.aggregate.function.ValueSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Aggregates rows before the shuffle, and sends one partial state for each group in their place.
 * Where that saves little, because keys rarely repeat or there is no shuffle, rows pass as they
 * are.
 */
public final class CombineOperator implements Operator {
  private static final int ROWS_PER_TRIAL = 1 << 15;
  private static final int ROWS_BETWEEN_TRIALS = 1 << 20;
  private static final int WORTHWHILE_ROWS_PER_GROUP = 2;

  private final AggregateLayout layout;
  private final Scopes scopes;
  private final Aggregator aggregator;
  private final GroupFeeder feeder;
  private final RowCodec keyCodec;
  private final ByteReader reader = new ByteReader();
  private final ByteWriter partial = new ByteWriter();
  private final Constants noPartials = new Constants(DataType.BYTES, null);
  private OperatorContext context;
  private RowEmitter emitter;
  private long lowestScope = Long.MAX_VALUE;
  private long trialRows;
  private long trialGroups;
  private long rowsToPass;

  /** The layout is that of this operator's input. */
  public CombineOperator(AggregateLayout layout, Scopes scopes) {
    this.layout = layout;
    this.scopes = scopes;
    aggregator = new Aggregator(layout.aggregates(), ValueSpace.none());
    keyCodec = layout.keyCodec();
    feeder = new GroupFeeder(layout, aggregator, scopes, this::noteScope);
  }

  private void noteScope(int group) {
    lowestScope = Math.min(lowestScope, aggregator.groups().scope(group));
  }

  @Override
  public void open(OperatorContext context) {
    this.context = context;
    List<DataType> types = new ArrayList<>(layout.aggregates().inputTypes());
    types.add(DataType.BYTES);
    emitter = new RowEmitter(types, context.output());
    rowsToPass = context.parallelism() == 1 ? Long.MAX_VALUE : 0;
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    if (rowsToPass > 0) {
      rowsToPass -= rows.size();
      Vector[] columns = Arrays.copyOf(rows.columns(), layout.partialColumn() + 1);
      columns[layout.partialColumn()] = noPartials.vector(rows.size());
      context.output().emit(new RowBatch(columns, null, rows.size()));
      return;
    }
    feeder.feed(rows, Scopes.NONE);
    trialRows += rows.size();
    if (aggregator.groups().isFull() || holdsClosedScope(context.watermark())) {
      flush();
    }
  }

  @Override
  public long onWatermark(long watermark) {
    if (holdsClosedScope(watermark)) {
      flush();
    }
    return watermark;
  }

  /** Held any longer, such rows could miss a window that they would otherwise have reached. */
  private boolean holdsClosedScope(long watermark) {
    return lowestScope <= scopes.closedThrough(watermark);
  }

  @Override
  public void flush() {
    GroupTable groups = aggregator.groups();
    for (int group = 0; group < groups.size(); group++) {
      keyCodec.read(groups.key(group).into(reader), emitter.rows(), 0);
      for (int column = layout.keyCount(); column < layout.partialColumn(); column++) {
        emitter.column(column).addNull();
      }
      partial.reset().writeVarLong(groups.scope(group));
      aggregator.write(group, partial);
      emitter.column(layout.partialColumn()).addBytes(partial.array(), 0, partial.size());
      emitter.endRow(Change.INSERT);
    }
    emitter.flush();
    judgeTrial(groups.size());
    aggregator.clear();
    lowestScope = Long.MAX_VALUE;
  }

  private void judgeTrial(int groupsSent) {
    trialGroups += groupsSent;
    if (trialRows >= ROWS_PER_TRIAL) {
      if (trialRows < WORTHWHILE_ROWS_PER_GROUP * trialGroups) {
        rowsToPass = ROWS_BETWEEN_TRIALS;
      }
      trialRows = 0;
      trialGroups = 0;
    }
  }
}
