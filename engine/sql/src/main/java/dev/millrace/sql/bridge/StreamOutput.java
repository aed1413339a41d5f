package dev.millrace.sql.bridge;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.ChangelogMode;
import dev.millrace.api.types.Row;
import dev.millrace.api.types.RowKind;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.batch.ObjectBatchBuilder;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.sql.external.ExternalType;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.translate.ShapedSink;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A stream as a table that can be written. It is its own sink, which {@link QueryStep} replaces.
 */
final class StreamOutput implements ShapedSink, Sink {
  private final ExternalType records;
  private final ChangelogMode mode;
  private final boolean atomic;
  private int timeColumn = -1;
  private List<Integer> uniqueKey = List.of();

  StreamOutput(ExternalType records, boolean atomic, ChangelogMode mode) {
    this.records = records;
    this.atomic = atomic;
    this.mode = mode;
  }

  @Override
  public void expect(Shape result) {
    if (result.updating() && mode == ChangelogMode.INSERT_ONLY) {
      throw new RefusedException(
          "The table updates its rows, and this stream only takes inserts. Use toChangelogStream(table).");
    }
    int[] times =
        IntStream.range(0, result.columns().size())
            .filter(i -> result.columns().get(i).time() == TimeKind.EVENT)
            .toArray();
    if (times.length > 1) {
      throw new RefusedException(
          "The table has several event-time columns, and a record has one timestamp. Cast all but one to a plain TIMESTAMP.");
    }
    timeColumn = times.length == 0 ? -1 : times[0];
    uniqueKey = result.uniqueKeys().isEmpty() ? List.of() : result.uniqueKeys().get(0).asList();
  }

  /** The columns that identify a row of the result, once it has been planned; empty if none do. */
  List<Integer> uniqueKey() {
    return uniqueKey;
  }

  @Override
  public ChangeMode accepts(ChangeMode offered) {
    return offered != ChangeMode.APPEND && mode == ChangelogMode.UPSERT
        ? ChangeMode.UPSERT
        : offered;
  }

  @Override
  public Sink create() {
    return this;
  }

  @Override
  public SinkWriter createWriter(SinkContext context) {
    throw new IllegalStateException("A stream has no writers");
  }

  Operator newOperator() {
    return new Operator() {
      private Output output;

      @Override
      public void open(OperatorContext context) {
        output = context.output();
      }

      @Override
      public void process(int input, Batch batch) {
        output.emit(convert((RowBatch) batch));
      }
    };
  }

  private ObjectBatch convert(RowBatch rows) {
    RowKind[] kinds = RowKind.values();
    ObjectBatchBuilder converted = new ObjectBatchBuilder(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      Object value = records.toJava(atomic ? rows.column(0).get(row) : rows.row(row));
      if (value instanceof Row own) {
        own.setKind(kinds[rows.change(row)]);
      }
      boolean timed = timeColumn >= 0 && !rows.column(timeColumn).isNull(row);
      converted.add(value, timed ? rows.longs(timeColumn)[row] : ObjectBatch.NO_TIME);
    }
    return converted.build();
  }
}
