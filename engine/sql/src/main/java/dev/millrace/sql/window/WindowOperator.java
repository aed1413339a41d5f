package dev.millrace.sql.window;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.RowBatch;

/** Drives an operator whose windows close with the watermark, or with the processing time. */
final class WindowOperator implements Operator {
  /** The windows themselves. All times are wall-clock times. */
  interface Windows {
    /**
     * Takes rows, given that the windows up to a time have closed.
     *
     * @return how many rows came too late
     */
    int add(RowBatch batch, long closedThrough);

    /** Emits the windows that end after the first time, up to and including the second. */
    void close(long after, long through);

    /** No window ends between the given time and the returned one, which may be the end of time. */
    long nextEnd(long after);

    /** Writes to the store whatever is held outside it. */
    default void store() {}
  }

  /** Opens the windows on their state. */
  @FunctionalInterface
  interface Opener {
    Windows open(OperatorContext context, RowTimes times);
  }

  private final WindowSpec spec;
  private final Opener opener;
  private final WindowClock clock;
  private final RowTimes times;
  private OperatorContext context;
  private Windows windows;
  private long closedThrough = Long.MIN_VALUE;

  WindowOperator(WindowSpec spec, Opener opener) {
    this.spec = spec;
    this.opener = opener;
    clock = spec.newClock();
    times = new RowTimes(spec);
  }

  @Override
  public void open(OperatorContext context) {
    this.context = context;
    windows = opener.open(context, times);
    if (!spec.inProcessingTime()) {
      closedThrough = clock.closedThrough(context.watermark());
    }
  }

  @Override
  public void process(int input, Batch batch) {
    if (spec.inProcessingTime()) {
      onProcessingTime(context.now());
    }
    int late = windows.add((RowBatch) batch, closedThrough);
    if (late > 0) {
      context.droppedLate(late);
    }
  }

  @Override
  public long onWatermark(long watermark) {
    if (!spec.inProcessingTime()) {
      closeThrough(clock.closedThrough(watermark));
    }
    return watermark;
  }

  @Override
  public long nextWakeUp() {
    long end = spec.inProcessingTime() ? windows.nextEnd(closedThrough) : END_OF_TIME;
    return end == END_OF_TIME ? END_OF_TIME : clock.closingWatermark(end) + 1;
  }

  @Override
  public void onProcessingTime(long now) {
    if (spec.inProcessingTime()) {
      times.advanceTo(now);
      closeThrough(clock.closedThrough(now - 1));
    }
  }

  @Override
  public void beforeSnapshot() {
    windows.store();
  }

  @Override
  public void finish() {
    closeThrough(END_OF_TIME);
  }

  private void closeThrough(long end) {
    if (end > closedThrough) {
      windows.close(closedThrough, end);
      closedThrough = end;
    }
  }
}
