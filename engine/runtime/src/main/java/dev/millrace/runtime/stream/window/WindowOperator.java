package dev.millrace.runtime.stream.window;

import dev.millrace.api.functions.TimeDomain;
import dev.millrace.api.plan.Windowing;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.windowing.assigners.FixedWindows;
import dev.millrace.api.windowing.assigners.SessionWindows;
import dev.millrace.api.windowing.assigners.WindowAssigner;
import dev.millrace.api.windowing.evictors.Evictor;
import dev.millrace.api.windowing.triggers.EventTimeTrigger;
import dev.millrace.api.windowing.triggers.ProcessingTimeTrigger;
import dev.millrace.api.windowing.triggers.Trigger;
import dev.millrace.api.windowing.triggers.TriggerResult;
import dev.millrace.api.windowing.windows.TimeWindow;
import dev.millrace.api.windowing.windows.Window;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.stream.host.FunctionHost;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.state.KeyedStates;
import dev.millrace.runtime.stream.state.StoredMembers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts records into windows, asks the trigger about them, and evaluates and drops them.
 *
 * <p>Fixed windows that fire once, when the watermark passes their end, are <em>swept</em>: they
 * need neither the trigger nor timers, since a window's table lists the keys that are due.
 */
final class WindowOperator extends FunctionHost {
  /** One subtask's copies of the user's objects. */
  record Parts(
      WindowAssigner<Object, Window> assigner,
      Trigger<Object, Window> trigger,
      @Nullable Evictor<Object, Window> evictor,
      @Nullable Object fold,
      @Nullable Object function) {}

  private record Named(Window window, Bytes namespace) {}

  private interface Visit {
    void accept(Named window) throws Exception;
  }

  private final Windowing definition;
  private final TypeInformation<Object> type;
  private final Parts parts;
  private final Trigger<Object, Window> trigger;
  private final boolean eventTime;
  private final boolean fixed;
  private final boolean firesOnlyAtEnd;
  private final boolean firesByClock;
  private WindowScope scope;
  private Contents contents;
  private WindowCall call;
  private @Nullable Sessions sessions;
  private @Nullable WindowTables tables;
  private boolean swept;
  private long lastTimer = Long.MIN_VALUE;
  private Collection<Window> assigned = List.of();
  private List<Named> named = List.of();

  WindowOperator(StepPlan plan, Windowing definition, TypeInformation<Object> type, Parts parts) {
    super(plan, parts.function == null ? List.of() : List.of(parts.function));
    this.definition = definition;
    this.type = type;
    this.parts = parts;
    this.trigger = parts.trigger;
    this.eventTime = parts.assigner.isEventTime();
    this.fixed = definition.assigner() instanceof FixedWindows;
    this.firesOnlyAtEnd = definition.trigger() instanceof EventTimeTrigger;
    this.firesByClock =
        fixed && !eventTime && definition.trigger() instanceof ProcessingTimeTrigger;
  }

  @Override
  protected void prepare() throws Exception {
    KeyedStates states = state.windowStates();
    scope = new WindowScope(timers, states);
    if (fixed) {
      boolean folded = parts.fold != null && parts.evictor == null;
      tables =
          new WindowTables(
              context
                  .state()
                  .valueSlices(
                      folded ? "folds" : StoredMembers.BUNDLES + "window/" + Contents.NAME));
    }
    contents =
        new Contents(
            states,
            state.scope(),
            type,
            plan.inputs().get(0).serializer(),
            parts.fold,
            definition.accumulatorType(),
            parts.evictor,
            tables);
    call = new WindowCall(parts.function, state, this, results);
    if (definition.assigner() instanceof SessionWindows<?>) {
      sessions = new Sessions(state.getKeyedStateStore(), state.scope());
    }
    if (tables != null && eventTime) {
      chooseSweeping(tables);
    }
  }

  /** Windows that were stored with timers keep them, as only those tell which have fired. */
  private void chooseSweeping(WindowTables open) throws Exception {
    SweepMark mark = new SweepMark(state);
    boolean timerless = mark.isSet() || !state.isRestored();
    swept =
        timerless && firesOnlyAtEnd && definition.allowedLateness() == 0 && parts.evictor == null;
    mark.set(swept);
    if (timerless && !swept) {
      for (long end = open.firstFrom(Long.MIN_VALUE);
          end != Slices.NONE;
          end = open.firstFrom(end + 1)) {
        sweep(open, end, this::setTimers);
      }
    }
  }

  private void setTimers(Named of) {
    timers.registerEventTimeTimer(of.window.maxTimestamp());
    setCleanUp(of.window, true);
  }

  /** Visits each key of the window that has this last millisecond. */
  private void sweep(WindowTables open, long end, Visit visit) throws Exception {
    Window whole =
        new TimeWindow(end + 1 - ((FixedWindows) definition.assigner()).getSize(), end + 1);
    Named window = new Named(whole, Namespaces.of(whole));
    open.sweep(
        end,
        key -> {
          state.scope().enter(key);
          state.scope().setNamespace(window.namespace);
          visit.accept(window);
          state.scope().leave();
        });
  }

  private void fireThrough(WindowTables open, long watermark) throws Exception {
    for (long end = open.firstFrom(Long.MIN_VALUE);
        end != Slices.NONE && end <= watermark;
        end = open.firstFrom(end + 1)) {
      sweep(
          open,
          end,
          due -> {
            obey(TriggerResult.FIRE, due.window, due.namespace, due.namespace);
            call.clear(due.window);
            open.close(contents::clear);
          });
      open.dropThrough(end);
    }
  }

  @Override
  protected void prefetch(Keys keys, int from, int to) {
    super.prefetch(keys, from, to);
    if (tables != null) {
      tables.prefetch(keys, from, to);
    }
  }

  @Override
  protected void onRecord(int input, @Nullable Object record, long timestamp) throws Exception {
    Object value = Objects.requireNonNull(record, "A window cannot hold null");
    Collection<Window> windows = parts.assigner.assignWindows(value, timestamp, scope);
    boolean taken = false;
    if (sessions == null) {
      List<Named> all = name(windows);
      for (int i = 0; i < all.size(); i++) {
        Named one = all.get(i);
        taken |= add(value, timestamp, one, one.namespace, all.size() > 1);
      }
    } else {
      taken = addToSession(sessions, value, timestamp, (TimeWindow) windows.iterator().next());
    }
    if (!taken && eventTime && timestamp + definition.allowedLateness() <= context.watermark()) {
      if (definition.lateOutput() == null) {
        context.droppedLate(1);
      } else {
        results.output(definition.lateOutput(), value);
      }
    }
  }

  /** Fixed windows give neighbouring records the very same list, which never changes. */
  @SuppressWarnings("ReferenceEquality")
  private List<Named> name(Collection<Window> windows) {
    if (!fixed || windows != assigned) {
      assigned = windows;
      named = new ArrayList<>(windows.size());
      for (Window window : windows) {
        named.add(new Named(window, Namespaces.of(window)));
      }
    }
    return named;
  }

  /** Adds a record to the contents under {@code home}, unless the window is over. */
  private boolean add(Object value, long timestamp, Named to, Bytes home, boolean usedAgain)
      throws Exception {
    if (isOver(to.window)) {
      return false;
    }
    state.scope().setNamespace(home);
    // If so, it needs no timers, or its first record has set them.
    boolean awaited = swept || ((firesByClock || awaitsEnd(to.window)) && !contents.isEmpty());
    contents.add(value, timestamp, usedAgain);
    if (!awaited) {
      state.scope().setNamespace(to.namespace);
      obey(trigger.onElement(value, timestamp, to.window, scope), to.window, to.namespace, home);
      setCleanUp(to.window, true);
    }
    return true;
  }

  private boolean awaitsEnd(Window window) {
    return firesOnlyAtEnd && window.maxTimestamp() > context.watermark();
  }

  @Override
  protected void onTimer(long time, TimeDomain domain) throws Exception {
    // One watermark may close more windows than memory can hold at once.
    if (tables != null && time > lastTimer && eventTime == (domain == TimeDomain.EVENT_TIME)) {
      lastTimer = time;
      tables.dropThrough(Times.plus(time, eventTime ? -definition.allowedLateness() - 1 : -1));
    }
    Window window = Namespaces.window(state.scope().namespace());
    Bytes own = state.scope().namespace();
    Bytes home = home(window, own);
    if (home == null) {
      if (sessions != null && domain == TimeDomain.EVENT_TIME) {
        passOn(time, sessions.covering((TimeWindow) window));
      }
      return;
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
      // A user's trigger could set this timer again, and must then find the window empty.
      if (tables != null && eventTime && firesOnlyAtEnd) {
        tables.close(contents::clear);
      } else {
        contents.clear();
      }
      if (sessions != null) {
        sessions.remove((TimeWindow) window);
      }
    }
  }

  /** A timer of a session that has since grown stands for the timers of what it has become. */
  private void passOn(long time, @Nullable TimeWindow grown) {
    if (grown != null && time < grown.maxTimestamp()) {
      state.scope().setNamespace(Namespaces.of(grown));
      if (firesOnlyAtEnd) {
        timers.registerEventTimeTimer(grown.maxTimestamp());
      }
      setCleanUp(grown, true);
    }
  }

  @Override
  public long onWatermark(long watermark) {
    if (swept) {
      guard(() -> fireThrough(Objects.requireNonNull(tables), watermark));
    }
    long passed = super.onWatermark(watermark);
    if (tables != null && eventTime) {
      tables.dropThrough(Times.plus(watermark, -definition.allowedLateness()));
    }
    return passed;
  }

  @Override
  public void onProcessingTime(long now) {
    super.onProcessingTime(now);
    if (tables != null && !eventTime) {
      tables.dropThrough(now);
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

  /** Merges a record's window with the sessions that it meets, unless the result is over. */
  private boolean addToSession(Sessions open, Object value, long timestamp, TimeWindow added)
      throws Exception {
    List<Sessions.Session> met = open.meeting(added);
    TimeWindow merged = added;
    for (Sessions.Session session : met) {
      merged = merged.cover(session.window());
    }
    if (isOver(merged)) {
      return false;
    }
    TimeWindow home = met.isEmpty() ? added : met.get(0).home();
    Named to = new Named(merged, Namespaces.of(merged));
    Bytes contentsHome = Namespaces.of(home);
    if (met.isEmpty()) {
      open.put(merged, home);
    } else if (eventTime
        && met.size() == 1
        && merged.getEnd() > met.get(0).end()
        && awaitsEnd(met.get(0).window())) {
      // Its timers move only when they are due, and not for each record.
      open.put(merged, home);
    } else if (met.size() > 1 || !met.get(0).window().equals(merged)) {
      open.put(merged, home);
      absorb(met, to, contentsHome);
      state.scope().setNamespace(to.namespace);
      setCleanUp(merged, true);
    }
    return add(value, timestamp, to, contentsHome, false);
  }

  /** The contents are in the home of the first session that was met. */
  private void absorb(List<Sessions.Session> met, Named merged, Bytes home) throws Exception {
    List<Bytes> namespaces = new ArrayList<>(met.size());
    for (Sessions.Session session : met) {
      namespaces.add(Namespaces.of(session.window()));
    }
    state.scope().setNamespace(merged.namespace);
    scope.setMerged(namespaces);
    trigger.onMerge(merged.window, scope);
    for (int i = 0; i < met.size(); i++) {
      state.scope().setNamespace(namespaces.get(i));
      trigger.clear(met.get(i).window(), scope);
      setCleanUp(met.get(i).window(), false);
      if (i > 0) {
        state.scope().setNamespace(home);
        contents.absorb(Namespaces.of(met.get(i).home()));
      }
    }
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
    return Times.plus(window.maxTimestamp(), eventTime ? definition.allowedLateness() : 0);
  }

  private void setCleanUp(Window window, boolean wanted) {
    long time = cleanUpTime(window);
    if (time != Long.MAX_VALUE) {
      timers.set(eventTime ? TimeDomain.EVENT_TIME : TimeDomain.PROCESSING_TIME, time, wanted);
    }
  }
}
