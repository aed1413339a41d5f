package dev.millrace.api.plan;

import dev.millrace.api.accumulators.Accumulator;
import java.io.Serializable;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The accumulators of one job's subtasks in this process. A restarted subtask replaces its own. */
public final class Accumulators {
  private record Slot(int subtask, String name) {}

  private final IdentityHashMap<Object, Map<Slot, Accumulator<?, ?>>> bySteps =
      new IdentityHashMap<>();

  public synchronized void add(Object step, int subtask, String name, Accumulator<?, ?> added) {
    bySteps.computeIfAbsent(step, first -> new HashMap<>()).put(new Slot(subtask, name), added);
  }

  public synchronized @Nullable Accumulator<?, ?> get(Object step, int subtask, String name) {
    return bySteps.getOrDefault(step, Map.of()).get(new Slot(subtask, name));
  }

  /** To be asked once the job has ended. */
  @SuppressWarnings("unchecked")
  public synchronized Map<String, Object> results() {
    Map<String, Accumulator<Object, Serializable>> merged = new HashMap<>();
    for (Map<Slot, Accumulator<?, ?>> step : bySteps.values()) {
      step.forEach(
          (slot, one) ->
              merged.merge(
                  slot.name,
                  (Accumulator<Object, Serializable>) one.clone(),
                  (all, next) -> {
                    all.merge(next);
                    return all;
                  }));
    }
    Map<String, Object> results = new TreeMap<>();
    merged.forEach((name, all) -> results.put(name, all.getLocalValue()));
    return results;
  }
}
