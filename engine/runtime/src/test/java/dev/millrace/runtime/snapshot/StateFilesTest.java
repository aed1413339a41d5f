package dev.millrace.runtime.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.store.OperatorState;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class StateFilesTest {
  private static final int GROUPS = 8;
  private static final KeyGroupRange ALL = new KeyGroupRange(0, GROUPS);

  private final Storage storage = new MemoryStorage();
  private long now;
  private int files;
  private OperatorState state = new OperatorState(GROUPS, () -> now);

  private static Key key(Object name) {
    return Key.of(Bytes.of(name.toString()).array());
  }

  private static void put(ValueTable table, int key, long value) {
    table.seek(key(key));
    table.edit(Long.BYTES);
    Words.setLong(table.valueArray(), table.valueOffset(), value);
  }

  private StateFile write() throws IOException {
    return StateFiles.capture(state).write(storage, "file" + files++);
  }

  private void restore(StateFile file, KeyGroupRange range) throws IOException {
    state = new OperatorState(GROUPS, () -> now);
    StateFile stored = Json.read(Json.write(file), StateFile.class);
    StateFiles.restore(state, storage, List.of(stored), range, "schema");
  }

  private StateFile smallFile() throws IOException {
    for (int key = 0; key < 20; key++) {
      put(state.values("values", 0), key, key);
    }
    return write();
  }

  private void overwrite(StateFile file, byte[] content) throws IOException {
    storage.delete(file.path());
    storage.createIfAbsent(file.path(), out -> out.write(content));
  }

  private void assertRefused(StateFile file, String cause) {
    assertThatThrownBy(() -> restore(file, ALL))
        .isInstanceOf(DamagedStateException.class)
        .hasMessageContainingAll(file.path(), cause);
    assertThatThrownBy(() -> StateFiles.verify(storage, file))
        .isInstanceOf(DamagedStateException.class);
  }

  @Test
  void namesAFileWithAnyByteChangedOrCutOff() throws IOException {
    StateFile file = smallFile();
    byte[] good = storage.read(file.path());
    assertThat(good).hasSize((int) file.size());
    for (int at = 0; at < good.length; at++) {
      byte[] changed = good.clone();
      changed[at] ^= 0x41;
      overwrite(file, changed);
      assertRefused(file, file.path());
      overwrite(file, Arrays.copyOf(good, at));
      assertRefused(file, "shorter");
    }
    overwrite(file, Arrays.copyOf(good, good.length + 1));
    assertRefused(file, "longer");
    storage.delete(file.path());
    assertRefused(file, "missing");
  }

  @Test
  void refusesANewerVersionAndAnotherFileOfTheSameShape() throws IOException {
    StateFile file = smallFile();
    put(state.values("values", 0), 3, 4);
    byte[] other = storage.read(write().path());
    overwrite(file, other);
    assertRefused(file, "damaged");
    Words.setInt(other, Framing.MAGIC.length(), 2);
    overwrite(file, other);
    assertRefused(file, "format version 2");
  }

  @Test
  void readsOnlyItsOwnKeyGroups() throws IOException {
    StateFile file = smallFile();
    byte[] content = storage.read(file.path());
    content[Framing.FILE_HEADER + Framing.BLOCK_HEADER] ^= 1;
    overwrite(file, content);
    restore(file, new KeyGroupRange(file.startKeyGroup() + 1, GROUPS));
    assertThat(state.entries()).isBetween(1L, 19L);
    assertThat(state.restoredSchema()).isEqualTo("schema");
  }

  @Test
  void writesTheCapturedValuesWhileTheyChange() throws Exception {
    ValueTable table = state.values("values", 0);
    for (int key = 0; key < 50_000; key++) {
      put(table, key, 1);
    }
    CapturedState captured = StateFiles.capture(state);
    FutureTask<StateFile> writing = new FutureTask<>(() -> captured.write(storage, "file"));
    new Thread(writing).start();
    for (int key = 0; key < 100_000; key++) {
      put(table, key, 2);
    }
    restore(writing.get(), ALL);
    long sum = 0;
    ValueTable restored = state.values("values", 0);
    for (restored.scan(); restored.next(); ) {
      sum += restored.value().readLong();
    }
    assertThat(sum).isEqualTo(50_000);
  }

  @Test
  void aTimeToLiveCanBeAddedChangedAndRemoved() throws IOException {
    restore(smallFile(), ALL);
    now = 1000;
    assertThat(state.values("values", 10).seek(key(1))).isTrue();
    StateFile stamped = write();
    now = 1015;
    restore(stamped, ALL);
    assertThat(state.values("values", 10).seek(key(1))).isFalse();
    restore(stamped, ALL);
    assertThat(state.values("values", 20).seek(key(1))).isTrue();
    restore(stamped, ALL);
    assertThat(state.values("values", 0).seek(key(1))).isTrue();
  }

  @Test
  void slicesComeBackInOrder() throws IOException {
    for (int slice = -5; slice < 100; slice += 5) {
      put(state.valueSlices("slices").getOrCreate(slice), slice, slice);
    }
    state.valueSlices("slices").dropThrough(0);
    restore(write(), ALL);
    Slices<ValueTable> slices = state.valueSlices("slices");
    assertThat(slices.ceiling(Long.MIN_VALUE)).isEqualTo(5);
    assertThat(slices.ceiling(96)).isEqualTo(Slices.NONE);
    assertThat(slices.get(0)).isNull();
    assertThat(slices.getOrCreate(35).seek(key(35))).isTrue();
    assertThat(state.entries()).isEqualTo(19);
  }

  @Test
  void timersBehaveLikeASortedSet() throws IOException {
    Random random = new Random(1);
    TreeSet<String> model = new TreeSet<>();
    for (int step = 1; step <= 30_000; step++) {
      TimerQueue timers = state.timers("timers");
      int time = 1000 + random.nextInt(100);
      int key = random.nextInt(10);
      Bytes namespace = Bytes.of("n".repeat(random.nextInt(2)));
      String timer = time + " " + key + " " + namespace;
      if (random.nextInt(10) < (step / 4000 % 2 == 0 ? 7 : 1)) {
        timers.add(time, key(key), namespace);
        model.add(timer);
      } else if (random.nextInt(10) > 0) {
        timers.remove(time, key(key), namespace);
        model.remove(timer);
      } else {
        long first =
            model.isEmpty() ? Long.MAX_VALUE : Long.parseLong(model.first().substring(0, 4));
        assertThat(timers.nextTime()).isEqualTo(first);
        assertThat(timers.poll(time)).isEqualTo(first <= time);
        if (first <= time) {
          Key polled = timers.key();
          String name = new Bytes(polled.array(), polled.offset(), polled.length()).toString();
          String text =
              timers.time() + " " + name + " " + "n".repeat(timers.namespace().remaining());
          assertThat(model.remove(text)).isTrue();
          assertThat(timers.time()).isEqualTo(first);
        }
      }
      if (step % 7000 == 0) {
        restore(write(), ALL);
      }
    }
    assertThat(state.entries()).isEqualTo(model.size());
  }
}
