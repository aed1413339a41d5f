package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.TimerQueue;
import java.io.IOException;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares timers with a sorted set through checkpoints, spills, merges and rescales. */
class TimerModelTest {
  private record Timer(long time, Bytes key, Bytes namespace) {}

  @TestFactory
  Stream<DynamicTest> timersBehaveLikeASortedSet() {
    return IntStream.range(0, Integer.getInteger("seeds", 8))
        .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(seed)));
  }

  private static void run(int seed) throws IOException, InterruptedException {
    Random random = new Random(seed);
    int times = seed % 2 == 0 ? 3 : 2000;
    int keys = seed % 2 == 0 ? 3000 : 2;
    NavigableSet<Timer> model =
        new TreeSet<>(
            Comparator.comparingLong(Timer::time)
                .thenComparing(Timer::key)
                .thenComparing(Timer::namespace));
    try (Subtasks subtasks = new Subtasks(random, seed % 4 < 2 ? 0 : 150_000)) {
      for (int step = 1; step <= 20_000; step++) {
        long time =
            random.nextInt(500) == 0 ? Long.MAX_VALUE : step / 3000 - 5 + random.nextInt(times);
        Timer timer =
            new Timer(
                time,
                Bytes.of("k" + random.nextInt(keys)),
                Bytes.of("n".repeat(random.nextInt(2))));
        Key key = Key.of(timer.key.array());
        TimerQueue timers = subtasks.ownerOf(key).timers("timers");
        if (random.nextInt(300) == 0) {
          subtasks.disturb();
        } else if (random.nextInt(10) < (step / 4000 % 2 == 0 ? 9 : 1)) {
          timers.add(time, key, timer.namespace);
          model.add(timer);
        } else if (random.nextBoolean()) {
          timers.remove(time, key, timer.namespace);
          model.remove(timer);
        } else {
          pollEarliest(subtasks, model, time);
        }
        if (step % 3500 == 0) {
          subtasks.restore(subtasks.write(subtasks.capture()));
          assertThat(subtasks.entries()).isEqualTo(model.size());
        }
      }
      while (!model.isEmpty()) {
        pollEarliest(subtasks, model, Long.MAX_VALUE);
      }
      subtasks.restore(subtasks.write(subtasks.capture()));
      assertThat(subtasks.entries()).isZero();
    }
  }

  private static void pollEarliest(Subtasks subtasks, NavigableSet<Timer> model, long now)
      throws IOException {
    long first = model.isEmpty() ? Long.MAX_VALUE : model.first().time;
    assertThat(subtasks.states.stream().mapToLong(state -> state.timers("timers").nextTime()).min())
        .hasValue(first);
    for (OperatorState state : subtasks.states) {
      TimerQueue timers = state.timers("timers");
      if (timers.poll(Math.min(now, first))) {
        subtasks.maybeSpill(state, 1000);
        Key key = timers.key();
        ByteReader namespace = timers.namespace();
        Timer polled =
            new Timer(
                timers.time(),
                new Bytes(key.array(), key.offset(), key.length()),
                new Bytes(namespace.array(), namespace.position(), namespace.remaining()));
        assertThat(polled.time).isEqualTo(first).isLessThanOrEqualTo(now);
        assertThat(model.remove(polled)).isTrue();
        return;
      }
    }
    assertThat(model.isEmpty() || first > now).isTrue();
  }
}
