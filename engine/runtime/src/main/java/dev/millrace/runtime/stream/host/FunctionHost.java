package dev.millrace.runtime.stream.host;

import dev.millrace.api.functions.OpenContext;
import dev.millrace.api.functions.RichFunction;
import dev.millrace.api.functions.TimeDomain;
import dev.millrace.api.state.CheckpointedFunction;
import dev.millrace.api.state.FunctionSnapshotContext;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.UserCodeContext;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.batch.ObjectKeys;
import dev.millrace.runtime.stream.batch.UserCode;
import dev.millrace.runtime.stream.state.Scope;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The base of operators that run users' functions. It gives them their life cycle, state, timers
 * and collector, and reports what they throw under the operator's name.
 */
public abstract class FunctionHost implements Operator {
  /** Code that calls a user's function. */
  protected interface UserCall {
    void run() throws Exception;
  }

  /** The state of so many records fits into the processor's nearest cache. */
  private static final int PREFETCHED = 64;

  protected final StepPlan plan;
  private final List<Object> functions;
  private final List<RichFunction> opened = new ArrayList<>();
  private final List<@Nullable ObjectKeys> keys = new ArrayList<>();

  /** Keeps the compiler from dropping the reads of {@link #touch}. */
  @SuppressWarnings("unused")
  private int touched;

  protected UserCodeContext context;
  protected Results results;
  protected FunctionState state;
  protected Timers timers;
  private boolean ended;

  /** Takes this subtask's own copies of the functions. */
  protected FunctionHost(StepPlan plan, List<Object> functions) {
    this.plan = plan;
    this.functions = functions;
  }

  /** Handles one record of a logical input. The key and the results' timestamp are set. */
  protected abstract void onRecord(int input, @Nullable Object value, long timestamp)
      throws Exception;

  /** Handles a timer. The key, the namespace and the results' timestamp are set. */
  protected void onTimer(long time, TimeDomain domain) throws Exception {}

  /** Draws the state of the next records into the processor's cache. */
  protected void prefetch(Keys recordKeys, int from, int to) {
    context.state().prefetch(recordKeys, from, to);
  }

  /** Called once state is there, before the functions are opened. */
  protected void prepare() throws Exception {}

  @Override
  public final void open(OperatorContext given) {
    Thread.currentThread().setContextClassLoader(plan.userClasses());
    context = (UserCodeContext) given;
    results = new Results(plan, given);
    state = new FunctionState(context, plan.keySerializer());
    timers = new Timers(context, state, plan.keySerializer() != null);
    plan.inputs().forEach(input -> keys.add(input.keys() == null ? null : input.keys().get()));
    guard(
        () -> {
          prepare();
          for (Object function : functions) {
            open(function);
          }
        });
  }

  private void open(Object function) throws Exception {
    if (function instanceof RichFunction rich) {
      rich.setRuntimeContext(new HostedContext(plan, context, state));
    }
    if (function instanceof CheckpointedFunction checkpointed) {
      checkpointed.initializeState(state);
    }
    if (function instanceof RichFunction rich) {
      opened.add(rich);
      rich.open(new OpenContext() {});
    }
  }

  @Override
  public final void process(int edge, Batch batch) {
    StepPlan.Input input = plan.inputs().get(edge);
    ObjectBatch records = input.own(batch);
    ObjectKeys extractor = keys.get(edge);
    touch(records);
    if (extractor == null) {
      guard(() -> processPlain(input.logical(), records));
    } else {
      guard(() -> processKeyed(input.logical(), records, extractor.keys(records)));
    }
  }

  /** Records from another core come into the cache together here, instead of one wait each. */
  private void touch(ObjectBatch records) {
    int count = 0;
    for (int i = 0; i < records.size(); i++) {
      count += records.values()[i] instanceof String ? 1 : 0;
    }
    touched = count;
  }

  /** Handles the records of an input that has no keys. */
  protected void processPlain(int input, ObjectBatch records) throws Exception {
    for (int i = 0; i < records.size(); i++) {
      results.setTimestamp(records.timestamp(i));
      onRecord(input, records.values()[i], records.timestamp(i));
    }
  }

  private void processKeyed(int input, ObjectBatch records, Keys recordKeys) throws Exception {
    for (int from = 0; from < records.size(); from += PREFETCHED) {
      int to = Math.min(records.size(), from + PREFETCHED);
      if (context.hasState()) {
        prefetch(recordKeys, from, to);
      }
      processKeyed(input, records, recordKeys, from, to);
    }
  }

  private void processKeyed(int input, ObjectBatch records, Keys recordKeys, int from, int to)
      throws Exception {
    Scope scope = state.scope();
    for (int i = from; i < to; i++) {
      scope.enter(recordKeys.get(i));
      results.setTimestamp(records.timestamp(i));
      onRecord(input, records.values()[i], records.timestamp(i));
      scope.leave();
    }
  }

  @Override
  public long onWatermark(long watermark) {
    fire(TimeDomain.EVENT_TIME, watermark);
    return watermark;
  }

  @Override
  public long nextWakeUp() {
    return ended ? END_OF_TIME : timers.nextProcessingTime();
  }

  @Override
  public void onProcessingTime(long now) {
    fire(TimeDomain.PROCESSING_TIME, now);
  }

  @Override
  public void beforeSnapshot() {
    if (!ended) {
      snapshot(context.snapshotId());
    }
  }

  /** Closes the functions before the last checkpoint, so that a failure there fails the job. */
  @Override
  public void finish() {
    flush();
    if (!ended) {
      snapshot(context.snapshotId() + 1);
      ended = true;
      close();
    }
  }

  private void snapshot(long id) {
    long now = context.now();
    guard(
        () -> {
          for (Object function : functions) {
            if (function instanceof CheckpointedFunction checkpointed) {
              checkpointed.snapshotState(new Snapshot(id, now));
            }
          }
          state.beforeSnapshot();
        });
  }

  @Override
  public void close() {
    while (!opened.isEmpty()) {
      try {
        opened.remove(0).close();
      } catch (Exception e) {
        throw UserCode.failure(plan.name(), e);
      }
    }
  }

  /** Runs user code, and then emits what it collected. */
  protected final void guard(UserCall call) {
    try {
      call.run();
    } catch (UncheckedIOException ofLaterStep) {
      throw ofLaterStep;
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      state.leaveAfter(e);
      throw UserCode.failure(plan.name(), e);
    }
    results.flush();
  }

  private void fire(TimeDomain domain, long upTo) {
    guard(
        () -> {
          while (nextTimer(domain, upTo)) {
            long time = timers.firedTime();
            results.setTimestamp(domain == TimeDomain.EVENT_TIME ? time : ObjectBatch.NO_TIME);
            onTimer(time, domain);
            state.scope().leave();
          }
        });
  }

  private boolean nextTimer(TimeDomain domain, long upTo) {
    Keys upcoming = timers.upcoming(domain, upTo);
    if (upcoming != null) {
      prefetch(upcoming, 0, upcoming.size());
    }
    return timers.poll(domain, upTo);
  }

  private record Snapshot(long getCheckpointId, long getCheckpointTimestamp)
      implements FunctionSnapshotContext {}
}
