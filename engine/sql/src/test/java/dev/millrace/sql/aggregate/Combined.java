package dev.millrace.sql.aggregate;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.state.StateStore;
import java.io.PrintStream;

/** A combiner that believes in a shuffle, chained to the operator that finishes its work. */
public final class Combined implements Operator, OperatorContext {
  private final Operator combiner;
  private final Operator last;
  private OperatorContext outer;

  public Combined(AggregateLayout layout, Scopes scopes, Operator last) {
    this.combiner = new CombineOperator(layout, scopes);
    this.last = last;
  }

  @Override
  public void open(OperatorContext context) {
    outer = context;
    last.open(context);
    combiner.open(this);
  }

  @Override
  public void process(int input, Batch batch) {
    combiner.process(input, batch);
  }

  @Override
  public long onWatermark(long watermark) {
    return last.onWatermark(combiner.onWatermark(watermark));
  }

  @Override
  public void flush() {
    combiner.flush();
    last.flush();
  }

  @Override
  public void beforeSnapshot() {
    combiner.beforeSnapshot();
    last.beforeSnapshot();
  }

  @Override
  public Output output(int index) {
    return batch -> last.process(0, batch);
  }

  @Override
  public int parallelism() {
    return 2;
  }

  @Override
  public long watermark() {
    return outer.watermark();
  }

  @Override
  public StateStore state() {
    throw new AssertionError("A combiner has no state");
  }

  @Override
  public void droppedLate(int records) {
    throw new AssertionError("A combiner drops nothing");
  }

  @Override
  public int subtask() {
    return 0;
  }

  @Override
  public long now() {
    return outer.now();
  }

  @Override
  public PrintStream standardOutput() {
    return outer.standardOutput();
  }
}
