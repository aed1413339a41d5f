package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.WatchedStorage;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.StateOptions;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.runtime.state.ValueTable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What checkpoints add to the storage, and what stays there while three are retained. */
class CheckpointSizeTest {
  private static final int GROUPS = 720;
  private static final int KEYS = 20_000;
  private static final long LIVE_BYTES = KEYS * (Long.BYTES + Numbers.VALUE_BYTES);

  private final WatchedStorage storage = new WatchedStorage();
  private final Deque<List<StateFile>> retained = new ArrayDeque<>();
  private final Random random = new Random(1);
  private OperatorState state = new OperatorState(GROUPS, () -> 0);
  private int checkpoints;
  private long mostStored;

  /** Returns how much it wrote. */
  private long checkpoint(boolean quiet) throws IOException, InterruptedException {
    long before = storage.written.get();
    retained.add(state.capture(quiet).write(storage, "state/" + checkpoints++));
    mostStored = Math.max(mostStored, storage.bytes());
    if (retained.size() > 3) {
      retained.remove();
    }
    storage.keepOnly(
        retained.stream().flatMap(List::stream).map(StateFile::path).collect(Collectors.toSet()));
    state.tiers.layers.awaitMerges();
    state.maintain();
    return storage.written.get() - before;
  }

  private void changeOnePercent() {
    for (int i = 0; i < KEYS / 100; i++) {
      int key = random.nextInt(KEYS);
      Numbers.put(state.values("values", 0), key, key);
    }
  }

  private void restore(long memoryBytes, KeyGroupRange range) throws IOException {
    state.close();
    LocalState local =
        new LocalState(new StateOptions(memoryBytes, StateOptions.DEFAULT.folders(), 0));
    state = OperatorState.keyed(local, GROUPS, () -> 0);
    state.restore(storage, retained.getLast(), range, "");
  }

  private void assertBoundsHoldFor(int rounds) throws IOException, InterruptedException {
    for (int round = 0; round < rounds; round++) {
      changeOnePercent();
      long written = checkpoint(false);
      List<StateFile> files = retained.getLast();
      // The rest is what merges have made of older files.
      assertThat(files.get(files.size() - 1).size())
          .isPositive()
          .isLessThan(Math.min(written + 1, LIVE_BYTES * 3 / 100));
      assertThat(files).hasSizeLessThan(20);
    }
    assertThat(mostStored).isLessThan(3 * LIVE_BYTES);
    assertThat(storage.written.get() / rounds).isLessThan(LIVE_BYTES * 6 / 100);
    assertThat(Numbers.sum(state.values("values", 0))).isEqualTo(Numbers.sumBelow(KEYS));
  }

  @Test
  void aThousandCheckpointsStayWithinThreeTimesTheLiveState() throws Exception {
    Numbers.fill(state.values("values", 0), KEYS);
    checkpoint(false);
    assertBoundsHoldFor(1000);
  }

  @Test
  void theBoundsHoldForStateThatIsNotInMemory() throws Exception {
    Numbers.fill(state.values("values", 0), KEYS);
    checkpoint(false);
    restore(LIVE_BYTES / 2, new KeyGroupRange(0, GROUPS));
    assertBoundsHoldFor(200);
    assertThat(state.sizeInBytes()).isLessThan(LIVE_BYTES / 2);
  }

  @Test
  void quietCheckpointsWriteOnlyChangesEvenAfterARescale() throws Exception {
    Numbers.fill(state.values("values", 0), KEYS);
    checkpoint(false);
    for (int round = 0; round < 100; round++) {
      changeOnePercent();
      assertThat(checkpoint(true)).isLessThan(LIVE_BYTES * 3 / 100);
    }
    restore(0, KeyGroupRange.of(1, 3, GROUPS));
    assertThat(checkpoint(false)).isZero();
    assertThat(retained.getLast())
        .allMatch(file -> file.startKeyGroup() >= 240 && file.endKeyGroup() <= 480);
  }

  @Test
  void droppedSlicesAndFiredTimersCostNothingAndFreeTheirFiles() throws Exception {
    Slices<ValueTable> slices = state.valueSlices("slices");
    TimerQueue timers = state.timers("timers");
    for (int slice = 0; slice < 10; slice++) {
      Numbers.fill(slices.getOrCreate(slice), 2000);
      for (int key = 0; key < 2000; key++) {
        timers.add(slice, Numbers.key(key));
      }
    }
    long full = checkpoint(false);
    for (int slice = 0; slice < 9; slice++) {
      slices.dropThrough(slice);
      for (int fired = 0; fired < 2000; fired++) {
        assertThat(timers.poll(slice)).isTrue();
      }
      assertThat(checkpoint(true)).isZero();
    }
    for (int i = 0; i < 5; i++) {
      checkpoint(false);
    }
    assertThat(storage.bytes()).isLessThan(full / 5);
    restore(0, new KeyGroupRange(0, GROUPS));
    assertThat(state.valueSlices("slices").ceiling(Long.MIN_VALUE)).isEqualTo(9);
    assertThat(state.entries()).isEqualTo(4000);
  }

  @Test
  void removedEntriesLeaveTheStorage() throws Exception {
    ValueTable table = state.values("values", 0);
    Numbers.fill(table, KEYS);
    checkpoint(false);
    for (int key = KEYS / 10; key < KEYS; key++) {
      table.seek(Numbers.key(key));
      table.remove();
    }
    for (int i = 0; i < 5; i++) {
      checkpoint(false);
    }
    assertThat(storage.bytes()).isLessThan(LIVE_BYTES / 5);
  }
}
