package dev.millrace.runtime.stream.io;

import dev.millrace.api.plan.AssignTime;
import dev.millrace.runtime.connector.EventTime;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.dataflow.UserCodeContext;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import java.util.function.Supplier;

/** Assigns timestamps and watermarks in the middle of a stream. */
public final class TimeTranslation implements Translation<AssignTime> {
  private static final long PERIOD_MILLIS = 200;

  @Override
  public Class<AssignTime> operation() {
    return AssignTime.class;
  }

  @Override
  public Node translate(AssignTime assign, StepContext step) {
    Supplier<StrategyTime> times = StrategyTime.of(assign.watermarks(), step);
    long idleMillis = assign.watermarks().idleTimeout().toMillis();
    return step.transform(null, () -> new Assigner(step.plan(), times, idleMillis));
  }

  private static final class Assigner implements Operator {
    private final StepPlan plan;
    private final Supplier<StrategyTime> times;
    private final long idleMillis;
    private UserCodeContext context;
    private Output output;
    private StrategyTime time;
    private long emitted = Long.MIN_VALUE;
    private long nextPeriod;
    private long quietMillis;
    private boolean idle;

    Assigner(StepPlan plan, Supplier<StrategyTime> times, long idleMillis) {
      this.plan = plan;
      this.times = times;
      this.idleMillis = idleMillis;
    }

    @Override
    public void open(OperatorContext given) {
      context = UserContext.enter(plan, given).context();
      output = given.output();
      time = times.get();
      nextPeriod = given.now() + PERIOD_MILLIS;
    }

    @Override
    public void process(int edge, Batch batch) {
      idle = false;
      quietMillis = -PERIOD_MILLIS;
      EventTime.Timed timed = time.assign(plan.inputs().get(edge).own(batch));
      long[] watermarks = timed.watermarks();
      int from = 0;
      for (int i = 0; i < watermarks.length; i++) {
        if (watermarks[i] > emitted) {
          output.emit(timed.batch().slice(from, i + 1));
          from = i + 1;
          emit(watermarks[i]);
        }
      }
      if (from < watermarks.length) {
        output.emit(timed.batch().slice(from, watermarks.length));
      }
    }

    @Override
    public long onWatermark(long watermark) {
      if (watermark == END_OF_TIME) {
        emitted = END_OF_TIME;
      }
      return emitted;
    }

    @Override
    public long nextWakeUp() {
      return emitted == END_OF_TIME ? END_OF_TIME : nextPeriod;
    }

    /** Counts periods and not the clock, so that time spent under back-pressure is not idleness. */
    @Override
    public void onProcessingTime(long now) {
      nextPeriod = now + PERIOD_MILLIS;
      quietMillis += PERIOD_MILLIS;
      boolean timedOut = idleMillis > 0 && quietMillis >= idleMillis;
      if (!timedOut) {
        emit(time.withoutRecords());
      }
      if (!idle && (timedOut || time.isIdle())) {
        idle = true;
        context.markIdle();
      }
    }

    private void emit(long watermark) {
      if (watermark > emitted) {
        emitted = watermark;
        idle = false;
        context.emitWatermark(watermark);
      }
    }
  }
}
