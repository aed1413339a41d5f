package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.OpenContext;
import dev.millrace.api.state.MapState;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Keyed state and timers act as objects on the heap do, whatever is held or remembered for speed.
 */
@SuppressWarnings("SameNameButDifferent")
class KeyedStateModelTest {
  private static final int SUBKEYS = 40;
  private static final int TIMES = 3;

  record Call(int key, long seed) {}

  @Test
  void aMapOfChangeableValuesActsLikeAHashMap() {
    Random random = new Random(1);
    Map<Integer, Map<Integer, List<String>>> model = new HashMap<>();
    try (var harness =
        Harness.of(
            TypeInformation.of(Call.class),
            calls -> calls.keyBy(Call::key).process(new EditsMap()))) {
      for (int i = 0; i < 1500; i++) {
        Call call = new Call(random.nextInt(4), random.nextLong());
        var expected = model.computeIfAbsent(call.key, key -> new HashMap<>());
        String seen = edit(call, new OnHeap(expected));
        harness.process(call);
        assertThat(harness.takeValues()).containsExactly(seen);
        if (i % 200 == 199) {
          harness.rescale(1 + random.nextInt(3));
        }
      }
    }
  }

  @Test
  void moreLargeValuesThanAreCachedStayChangedInPlace() {
    try (var harness =
        Harness.of(Types.INT, keys -> keys.keyBy(key -> key).process(new Appends(300)))) {
      for (int round = 1; round <= 3; round++) {
        for (int key = 0; key < 5000; key++) {
          harness.process(key);
        }
        assertThat(harness.takeValues()).hasSize(5000).containsOnly(round);
      }
    }
  }

  @Test
  void aFailedCallLeavesNothingToTheNextKey() {
    try (var harness =
        Harness.of(Types.INT, keys -> keys.keyBy(key -> key).process(new Appends(1)))) {
      assertThatThrownBy(() -> harness.process(-1)).hasMessageContaining("negative");
      harness.process(1);
      harness.process(1);
      assertThat(harness.takeValues()).containsExactly(1, 2);
    }
  }

  @Test
  void aValueThatCannotBeStoredTakesNoOtherWithItAndLeavesNothingToTheNextKey() {
    try (var harness =
        Harness.of(Types.INT, keys -> keys.keyBy(key -> key).process(new FillsMaps()))) {
      assertThatThrownBy(() -> harness.process(-1)).hasMessageContaining("cannot be stored as");
      harness.process(1);
      harness.process(1);
      assertThatThrownBy(() -> harness.process(-1)).hasMessageContaining("cannot be stored as");
      harness.watermark(0);
      assertThat(harness.takeValues())
          .containsExactlyInAnyOrder("-1 had 0", "1 had 0", "1 had 12", "-1 had 6");
    }
  }

  @Test
  void theLastSettingOrDeletingOfATimerCounts() {
    Random random = new Random(2);
    Set<String> expected = new HashSet<>();
    try (var harness =
        Harness.of(
            TypeInformation.of(Call.class),
            calls -> calls.keyBy(Call::key).process(new SetsTimers()))) {
      for (int i = 0; i < 600; i++) {
        Call call = new Call(random.nextInt(200), random.nextLong());
        harness.process(call);
        for (int choice : timerChoices(call)) {
          String timer = call.key + (choice % 2 == 0 ? " event " : " clock ") + timeOf(choice);
          if (sets(choice)) {
            expected.add(timer);
          } else {
            expected.remove(timer);
          }
        }
      }
      harness.watermark(TIMES);
      harness.setProcessingTime(TIMES);
      assertThat(harness.takeValues()).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private static int[] timerChoices(Call call) {
    return new Random(call.seed).ints(8, 0, 4 * TIMES).toArray();
  }

  private static boolean sets(int choice) {
    return choice / 2 % 2 == 0;
  }

  private static long timeOf(int choice) {
    return 1L + choice / 4;
  }

  /** Makes random edits, and tells what it saw. */
  private static String edit(Call call, MapState<Integer, List<String>> map) {
    Random random = new Random(call.seed);
    StringBuilder seen = new StringBuilder();
    int subkey = 0;
    try {
      for (int step = 0; step < 12; step++) {
        subkey = random.nextBoolean() ? subkey : random.nextInt(SUBKEYS);
        String text = "x".repeat(random.nextInt(random.nextInt(8) == 0 ? 400 : 9));
        switch (random.nextInt(6)) {
          case 0, 1 -> map.put(subkey, new ArrayList<>(List.of(text)));
          case 2 -> map.remove(subkey);
          case 3 -> seen.append(map.contains(subkey));
          case 4 -> {
            List<String> value = map.get(subkey);
            seen.append(value != null && value.add(text));
          }
          default -> {
            Map<Integer, Integer> all = new TreeMap<>();
            for (var entry : map.entries()) {
              entry.getValue().add("");
              all.put(entry.getKey(), entry.getValue().hashCode());
            }
            seen.append(all);
          }
        }
      }
    } catch (Exception e) {
      throw new AssertionError(e);
    }
    return seen.toString();
  }

  private static final class EditsMap extends KeyedProcessFunction<Integer, Call, String> {
    @Override
    public void processElement(Call call, Context context, Collector<String> out) {
      var lists = new MapStateDescriptor<>("lists", Types.INT, Types.LIST(Types.STRING));
      out.collect(edit(call, getRuntimeContext().getMapState(lists)));
    }
  }

  private static final class Appends extends KeyedProcessFunction<Integer, Integer, Integer> {
    private final int length;
    private transient ValueState<List<String>> texts;

    Appends(int length) {
      this.length = length;
    }

    @Override
    public void open(OpenContext context) {
      texts =
          getRuntimeContext()
              .getState(new ValueStateDescriptor<>("texts", Types.LIST(Types.STRING)));
    }

    @Override
    public void processElement(Integer key, Context context, Collector<Integer> out)
        throws Exception {
      List<String> held = texts.value();
      if (held == null) {
        held = new ArrayList<>();
        texts.update(held);
      }
      held.add("x".repeat(length));
      if (key < 0) {
        throw new IllegalArgumentException("negative");
      }
      out.collect(held.size());
    }
  }

  static class Note {
    String text;
  }

  static final class OtherNote extends Note {}

  /** Puts two notes into each of six maps, one of them of the wrong class for a negative key. */
  private static final class FillsMaps extends KeyedProcessFunction<Integer, Integer, String> {
    @Override
    public void processElement(Integer key, Context context, Collector<String> out)
        throws Exception {
      int had = 0;
      for (int state = 0; state < 6; state++) {
        var notes =
            getRuntimeContext()
                .getMapState(new MapStateDescriptor<>("notes" + state, Integer.class, Note.class));
        had += (notes.contains(0) ? 1 : 0) + (notes.contains(1) ? 1 : 0);
        notes.put(0, new Note());
        notes.put(1, key < 0 ? new OtherNote() : new Note());
      }
      out.collect(key + " had " + had);
    }
  }

  private static final class SetsTimers extends KeyedProcessFunction<Integer, Call, String> {
    @Override
    public void processElement(Call call, Context context, Collector<String> out) {
      var timers = context.timerService();
      for (int choice : timerChoices(call)) {
        switch (choice % 4) {
          case 0 -> timers.registerEventTimeTimer(timeOf(choice));
          case 1 -> timers.registerProcessingTimeTimer(timeOf(choice));
          case 2 -> timers.deleteEventTimeTimer(timeOf(choice));
          default -> timers.deleteProcessingTimeTimer(timeOf(choice));
        }
      }
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<String> out) {
      out.collect(
          context.getCurrentKey() + (context.timestamp() != null ? " event " : " clock ") + time);
    }
  }

  private record OnHeap(Map<Integer, List<String>> map) implements MapState<Integer, List<String>> {
    @Override
    public @Nullable List<String> get(Integer key) {
      return map.get(key);
    }

    @Override
    public void put(Integer key, List<String> value) {
      map.put(key, value);
    }

    @Override
    public void putAll(Map<Integer, List<String>> added) {
      map.putAll(added);
    }

    @Override
    public void remove(Integer key) {
      map.remove(key);
    }

    @Override
    public boolean contains(Integer key) {
      return map.containsKey(key);
    }

    @Override
    public Iterable<Map.Entry<Integer, List<String>>> entries() {
      return map.entrySet();
    }

    @Override
    public Iterable<Integer> keys() {
      return map.keySet();
    }

    @Override
    public Iterable<List<String>> values() {
      return map.values();
    }

    @Override
    public Iterator<Map.Entry<Integer, List<String>>> iterator() {
      return map.entrySet().iterator();
    }

    @Override
    public boolean isEmpty() {
      return map.isEmpty();
    }

    @Override
    public void clear() {
      map.clear();
    }
  }
}
