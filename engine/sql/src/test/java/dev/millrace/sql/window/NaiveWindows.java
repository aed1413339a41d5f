package dev.millrace.sql.window;

import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.aggregate.ModelCall;
import dev.millrace.sql.aggregate.Sample;
import dev.millrace.sql.plan.Windowing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Writes a random, disordered script, and keeps every row in each of its windows. */
final class NaiveWindows {
  record Window(String key, long start, long end) {}

  final Script script = new Script();
  final Map<Window, List<Sample>> contents = new HashMap<>();
  long late;
  private final Windowing windowing;
  private long watermark = Long.MIN_VALUE;

  NaiveWindows(Windowing windowing, long seed, boolean retracts) {
    this.windowing = windowing;
    Random random = new Random(seed);
    List<Sample> live = new ArrayList<>();
    long now = -60;
    for (int step = 0; step < 90; step++) {
      now += random.nextInt(25) == 0 ? 200 : random.nextInt(4);
      if (random.nextInt(5) == 0) {
        watermark = Math.max(watermark, now - random.nextInt(25));
        script.watermark(watermark);
      } else if (retracts && !live.isEmpty() && random.nextInt(3) == 0) {
        Sample row = live.remove(Math.max(0, live.size() - 1 - random.nextInt(4)));
        row.deleteFrom(script);
        apply(row, false);
      } else {
        Sample row = Sample.random(random, now - random.nextInt(30));
        row.insertInto(script);
        if (apply(row, true)) {
          live.add(row);
        }
      }
    }
  }

  List<String> aggregated(List<ModelCall> calls) {
    List<String> rows = new ArrayList<>();
    contents.forEach(
        (window, samples) -> {
          if (!samples.isEmpty()) {
            rows.add(ModelCall.row(calls, samples, window.start, window.end, window.end - 1));
          }
        });
    return rows.stream().sorted().toList();
  }

  private boolean apply(Sample row, boolean adds) {
    boolean sessions = windowing.kind() == Windowing.Kind.SESSION;
    List<Window> windows = sessions ? List.of(merge(row)) : windowsOf(windowing, row);
    List<Window> open = windows.stream().filter(this::isOpen).toList();
    late += open.isEmpty() && !windows.isEmpty() ? 1 : 0;
    for (Window window : open) {
      List<Sample> rows = contents.computeIfAbsent(window, any -> new ArrayList<>());
      if (adds) {
        rows.add(row);
      } else {
        rows.remove(row);
      }
    }
    return !open.isEmpty();
  }

  private boolean isOpen(Window window) {
    return window.end - 1 > watermark;
  }

  static List<Window> windowsOf(Windowing windowing, Sample row) {
    long size = windowing.sizeMillis();
    long step = windowing.stepMillis();
    boolean cumulates = windowing.kind() == Windowing.Kind.CUMULATE;
    List<Window> windows = new ArrayList<>();
    for (long start = row.time() - size + 1; start <= row.time(); start++) {
      if ((start - windowing.offsetMillis()) % (cumulates ? size : step) == 0) {
        for (long end = start + (cumulates ? step : size); end <= start + size; end += step) {
          if (end > row.time()) {
            windows.add(new Window(row.key(), start, end));
          }
        }
      }
    }
    return windows;
  }

  private Window merge(Sample row) {
    long end = row.time() + windowing.sizeMillis();
    Window merged = new Window(row.key(), row.time(), end);
    List<Sample> rows = new ArrayList<>();
    for (Window other : List.copyOf(contents.keySet())) {
      boolean touches = other.start <= end && other.end >= row.time();
      if (other.key.equals(row.key()) && isOpen(other) && touches) {
        rows.addAll(contents.remove(other));
        merged =
            new Window(
                row.key(), Math.min(merged.start, other.start), Math.max(merged.end, other.end));
      }
    }
    if (isOpen(merged)) {
      contents.put(merged, rows);
    }
    return merged;
  }
}
