package dev.millrace.runtime.stream.window;

import dev.millrace.api.functions.TimeDomain;
import dev.millrace.api.plan.Windowing;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.windowing.assigners.SessionWindows;
import dev.millrace.api.windowing.assigners.WindowAssigner;
import dev.millrace.api.windowing.evictors.Evictor;
import dev.millrace.api.windowing.triggers.EventTimeTrigger;
import dev.millrace.api.windowing.triggers.Trigger;
import dev.millrace.api.windowing.triggers.TriggerResult;
import dev.millrace.api.windowing.windows.TimeWindow;
import dev.millrace.api.windowing.windows.Window;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.stream.host.FunctionHost;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.state.KeyedStates;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts records into windows, asks the trigger about them, and evaluates and drops them. */
final class WindowOperator extends FunctionHost {
  /** One subtask's copies of the user's objects. */
  record Parts(
      WindowAssigner<Object, Window> assigner,
      Trigger<Object, Window> trigger,
      @Nullable Evictor<Object, Window> evictor,
      @Nullable Object fold,
      @Nullable Object function) {}

  private final Windowing definition;
  private final TypeInformation<Object> type;
  private final Parts parts;
  private final Trigger<Object, Window> trigger;
  private final boolean eventTime;
  private final boolean firesOnlyAtEnd;
  private WindowScope scope;
  private Contents contents;
  private WindowCall call;
  private @Nullable Sessions sessions;

  WindowOperator(StepPlan plan, Windowing definition, TypeInformation<Object> type, Parts parts) {
    super(plan, parts.function == null ? List.of() : List.of(parts.function));
    this.definition = definition;
    this.type = type;
    this.parts = parts;
    this.trigger = parts.trigger;
    this.eventTime = parts.assigner.isEventTime();
    this.firesOnlyAtEnd =
        definition.trigger() instanceof EventTimeTrigger
            && parts.fold != null
            && !(definition.assigner() instanceof SessionWindows<?>);
  }

  @Override
  protected void prepare() {
    KeyedStates states = state.windowStates();
    scope = new WindowScope(timers, states);
    contents =
        new Contents(
            states,
            state.scope(),
            type,
            plan.inputs().get(0).serializer(),
            parts.fold,
            definition.accumulatorType(),
            parts.evictor);
    call = new WindowCall(parts.function, state, timers, results);
    if (definition.assigner() instanceof SessionWindows<?>) {
      sessions = new Sessions(state.getKeyedStateStore());
    }
  }

  @Override
  protected void onRecord(int input, @Nullable Object record, long timestamp) throws Exception {
    Object value = Objects.requireNonNull(record, "A window cannot hold null");
    Collection<Window> windows = parts.assigner.assignWindows(value, timestamp, scope);
    boolean taken = false;
    for (Window assigned : windows) {
      Window window = sessions == null ? assigned : merge(sessions, (TimeWindow) assigned);
      if (isOver(window)) {
        continue;
      }
      taken = true;
      Bytes own = Namespaces.of(window);
      Bytes home = Objects.requireNonNull(home(window, own));
      state.scope().setNamespace(home);
      boolean awaited =
          firesOnlyAtEnd && window.maxTimestamp() > context.watermark() && !contents.isEmpty();
      contents.add(value, timestamp, windows.size() > 1);
      if (awaited) {
        continue; // Its first record has set its timers.
      }
      state.scope().setNamespace(own);
      obey(trigger.onElement(value, timestamp, window, scope), window, own, home);
      setCleanUp(window, true);
    }
    if (!taken && eventTime && timestamp + definition.allowedLateness() <= context.watermark()) {
      if (definition.lateOutput() == null) {
        context.droppedLate(1);
      } else {
        results.output(definition.lateOutput(), value);
      }
    }
  }

  @Override
  protected void onTimer(long time, TimeDomain domain) throws Exception {
    Window window = Namespaces.window(state.scope().namespace());
    Bytes own = Namespaces.of(window);
    Bytes home = home(window, own);
    if (home == null) {
      return; // A timer that a trigger left behind for a session that has since merged.
    }
    boolean byEvents = domain == TimeDomain.EVENT_TIME;
    obey(
        byEvents
            ? trigger.onEventTime(time, window, scope)
            : trigger.onProcessingTime(time, window, scope),
        window,
        own,
        home);
    if (byEvents == eventTime && time == cleanUpTime(window)) {
      trigger.clear(window, scope);
      call.clear(window);
      state.scope().setNamespace(home);
      contents.clear();
      if (sessions != null) {
        sessions.remove((TimeWindow) window);
      }
    }
  }

  /** Leaves the scope on the window itself. */
  private void obey(TriggerResult result, Window window, Bytes own, Bytes home) throws Exception {
    if (result.isFire()) {
      state.scope().setNamespace(home);
      results.setTimestamp(window.maxTimestamp());
      contents.evaluate(
          window,
          scope,
          values -> {
            state.scope().setNamespace(own);
            call.evaluate(window, values);
          });
    }
    if (result.isPurge()) {
      state.scope().setNamespace(home);
      contents.clear();
    }
    state.scope().setNamespace(own);
  }

  /** Returns the session that a record's window becomes part of. One that is over is not kept. */
  private TimeWindow merge(Sessions open, TimeWindow added) throws Exception {
    List<Sessions.Session> met = open.meeting(added);
    TimeWindow merged = met.stream().map(Sessions.Session::window).reduce(added, TimeWindow::cover);
    if (isOver(merged) || (met.size() == 1 && met.get(0).window().equals(merged))) {
      return merged;
    }
    TimeWindow home = met.isEmpty() ? added : met.get(0).home();
    open.put(merged, home);
    if (!met.isEmpty()) {
      state.scope().setNamespace(Namespaces.of(merged));
      scope.setMerged(met.stream().map(session -> Namespaces.of(session.window())).toList());
      trigger.onMerge(merged, scope);
    }
    for (Sessions.Session session : met) {
      state.scope().setNamespace(Namespaces.of(session.window()));
      trigger.clear(session.window(), scope);
      setCleanUp(session.window(), false);
      if (!session.home().equals(home)) {
        state.scope().setNamespace(Namespaces.of(home));
        contents.absorb(Namespaces.of(session.home()));
      }
    }
    return merged;
  }

  private @Nullable Bytes home(Window window, Bytes own) throws IOException {
    if (sessions == null) {
      return own;
    }
    TimeWindow home = sessions.home((TimeWindow) window);
    return home == null ? null : Namespaces.of(home);
  }

  private boolean isOver(Window window) {
    return eventTime && cleanUpTime(window) <= context.watermark();
  }

  private long cleanUpTime(Window window) {
    long time = window.maxTimestamp() + (eventTime ? definition.allowedLateness() : 0);
    return time < window.maxTimestamp() ? Long.MAX_VALUE : time;
  }

  private void setCleanUp(Window window, boolean wanted) {
    long time = cleanUpTime(window);
    if (time != Long.MAX_VALUE) {
      timers.set(eventTime ? TimeDomain.EVENT_TIME : TimeDomain.PROCESSING_TIME, time, wanted);
    }
  }
}
