package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.snapshot.CapturedState;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.StateFiles;
import dev.millrace.runtime.snapshot.StateSizes;
import dev.millrace.runtime.snapshot.WatchedStorage;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.StateOptions;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class RestoreTest {
  private static final int GROUPS = 8;
  private static final int MANY = 50_000;
  private static final KeyGroupRange ALL = new KeyGroupRange(0, GROUPS);

  private final WatchedStorage storage = new WatchedStorage();
  private long now;
  private int checkpoints;
  private LocalState local = new LocalState(StateOptions.DEFAULT);
  private OperatorState state = OperatorState.keyed(local, GROUPS, () -> now);

  private ValueTable values() {
    return state.values("values", 0);
  }

  private List<StateFile> write() throws IOException {
    return state.capture(false).write(storage, "file" + checkpoints++);
  }

  private StateFile fileOf(int keys) throws IOException {
    Numbers.fill(values(), keys);
    return write().get(0);
  }

  private void restoreHere(List<StateFile> files, KeyGroupRange range) throws IOException {
    state.close();
    state = OperatorState.keyed(local, GROUPS, () -> now);
    state.restore(
        storage, List.of(Json.read(Json.write(files), StateFile[].class)), range, "schema");
  }

  private void restoreElsewhere(StateFile... files) throws IOException {
    local = new LocalState(StateOptions.DEFAULT);
    restoreHere(List.of(files), ALL);
  }

  private void assertRefused(StateFile file, String cause) {
    assertThatThrownBy(() -> restoreElsewhere(file))
        .isInstanceOf(DamagedStateException.class)
        .hasMessageContainingAll(file.path(), cause);
    assertThatThrownBy(() -> StateFiles.verify(storage, file))
        .isInstanceOf(DamagedStateException.class);
    assertThatThrownBy(
            () -> StateFiles.rewrite(storage, List.of(file), new MemoryStorage(), "copy"))
        .isInstanceOf(DamagedStateException.class);
  }

  @Test
  void namesAFileWithAnyByteChangedOrCutOff() throws IOException {
    StateFile file = fileOf(3);
    byte[] good = storage.read(file.path());
    assertThat(good).hasSize((int) file.size());
    for (int at = 0; at < good.length; at++) {
      byte[] changed = good.clone();
      changed[at] ^= 0x41;
      storage.files.put(file.path(), changed);
      assertRefused(file, file.path());
      storage.files.put(file.path(), Arrays.copyOf(good, at));
      assertRefused(file, "shorter");
    }
    storage.files.put(file.path(), Arrays.copyOf(good, good.length + 1));
    assertRefused(file, "longer");
    storage.delete(file.path());
    assertRefused(file, "missing");
  }

  @Test
  void refusesANewerVersionAndAnotherFileOfTheSameShape() throws IOException {
    StateFile file = fileOf(1);
    Numbers.put(values(), 0, 4);
    byte[] other = storage.read(write().get(0).path());
    storage.files.put(file.path(), other);
    assertRefused(file, "damaged");
    Words.setInt(other, "MILLRACE".length(), 2);
    assertRefused(file, "format version 2");
  }

  @Test
  void damageThatIsFoundLateStopsReadsAndTheNextCheckpoint() throws IOException {
    StateFile file = fileOf(MANY);
    storage.read(file.path())[(int) file.size() / 2] ^= 1;
    restoreElsewhere(file);
    assertThatThrownBy(this::write)
        .isInstanceOf(DamagedStateException.class)
        .hasMessageContaining(file.path());
    assertThatThrownBy(() -> Numbers.sum(values())).isInstanceOf(DamagedStateException.class);
  }

  @Test
  void aLocalCopyDoesNotHideAMissingFile() throws IOException {
    StateFile file = fileOf(MANY);
    storage.delete(file.path());
    restoreHere(List.of(file), ALL);
    assertThatThrownBy(this::write)
        .isInstanceOf(DamagedStateException.class)
        .hasMessageContaining("missing");
  }

  @Test
  void startsOnTheIndexAloneAndThenFillsItsMemory() throws IOException {
    StateFile file = fileOf(MANY);
    restoreElsewhere(file);
    assertThat(storage.requestedByThread.get().get()).isLessThan(file.size() / 1000);
    assertThat(state.restoredSchema()).isEqualTo("schema");
    assertThat(values().seek(Numbers.key(77))).isTrue();
    assertThat(values().value().readLong()).isEqualTo(77);
    assertThat(state.sizeInBytes()).isLessThan(1000);
    while (state.totalBytes() > state.sizeInBytes()) {
      state.maintain();
    }
    assertThat(state.sizeInBytes()).isGreaterThan(file.size());
    assertThat(Numbers.sum(values())).isEqualTo(Numbers.sumBelow(MANY));
    assertThat(write()).containsExactly(file);
  }

  @Test
  void fetchesItsOwnKeyGroupsOnceAndNothingThatItWrote() throws IOException {
    List<StateFile> files = List.of(fileOf(MANY));
    long size = files.get(0).size();
    local.prefetch(storage, files, ALL);
    assertThat(storage.requested).hasValue(0);

    local = new LocalState(StateOptions.DEFAULT);
    KeyGroupRange quarter = new KeyGroupRange(2, 4);
    local.prefetch(storage, files, quarter);
    long fetched = storage.requested.get();
    assertThat(fetched).isBetween(size / 5, size / 3);
    local.prefetch(storage, files, quarter);
    restoreHere(files, quarter);
    assertThat(state.entries()).isBetween(MANY / 5L, MANY / 3L);
    write();
    assertThat(storage.requested.get() - fetched).isLessThan(size / 1000);
  }

  @Test
  void dropsFetchedFilesThatAreNoLongerNeeded() throws IOException {
    List<StateFile> files = List.of(fileOf(MANY));
    local = new LocalState(StateOptions.DEFAULT);
    local.prefetch(storage, files, ALL);
    local.keepOnly(files);
    assertThat(local.diskBytes()).isEqualTo(files.get(0).indexOffset());
    local.keepOnly(List.of());
    assertThat(local.diskBytes()).isZero();
  }

  @Test
  void aFullStorageHarmsNoCheckpointAndLosesNoChange() throws IOException {
    StateFile first = fileOf(1000);
    Numbers.put(values(), 0, 5);
    storage.full = true;
    assertThatThrownBy(this::write).hasMessageContaining("No space");
    storage.full = false;
    Numbers.put(values(), 1, 3);
    restoreElsewhere(write().toArray(StateFile[]::new));
    assertThat(Numbers.sum(values())).isEqualTo(Numbers.sumBelow(1000) + 7);
    restoreElsewhere(first);
    assertThat(Numbers.sum(values())).isEqualTo(Numbers.sumBelow(1000));
  }

  @Test
  void writesTheCapturedValuesWhileTheyChangeAndTheTaskEnds() throws Exception {
    Numbers.fill(values(), MANY);
    CapturedState captured = state.capture(false);
    FutureTask<List<StateFile>> writing = new FutureTask<>(() -> captured.write(storage, "file"));
    new Thread(writing).start();
    for (int key = 0; key < 2 * MANY; key++) {
      Numbers.put(values(), key, -1);
    }
    state.close();
    state = new OperatorState(GROUPS, () -> now);
    restoreElsewhere(writing.get().get(0));
    assertThat(Numbers.sum(values())).isEqualTo(Numbers.sumBelow(MANY));
  }

  @Test
  void aTimeToLiveCanBeAddedChangedAndRemoved() throws IOException {
    for (int keys : new int[] {20, MANY / 5}) {
      restoreElsewhere();
      restoreElsewhere(fileOf(keys));
      now = 1000;
      assertThat(state.values("values", 10).seek(Numbers.key(1))).isTrue();
      StateFile[] stamped = write().toArray(StateFile[]::new);
      now = 1015;
      restoreElsewhere(stamped);
      assertThat(state.values("values", 10).seek(Numbers.key(1))).isFalse();
      restoreElsewhere(stamped);
      assertThat(state.values("values", 20).seek(Numbers.key(1))).isTrue();
      restoreElsewhere(stamped);
      assertThat(values().seek(Numbers.key(1))).isTrue();
    }
  }

  @Test
  void everySubtaskGetsAllUnkeyedState() throws IOException {
    List<StateFile> files = new ArrayList<>();
    for (int subtask = 0; subtask < 2; subtask++) {
      try (OperatorState unkeyed = OperatorState.unkeyed(local, GROUPS, () -> now)) {
        Numbers.put(unkeyed.values("values", 0), 9, 100);
        unkeyed.capture(false).close();
        unkeyed.values("values", 0).clear();
        Numbers.put(unkeyed.values("values", 0), subtask, 1 + subtask);
        files.addAll(unkeyed.capture(true).write(storage, "unkeyed" + subtask));
      }
    }
    state = OperatorState.unkeyed(local, GROUPS, () -> now);
    state.restore(storage, files, new KeyGroupRange(0, 1), "");
    assertThat(files).hasSize(2);
    assertThat(Numbers.sum(values())).isEqualTo(3);
  }

  @Test
  void aRewrittenStateNeedsNoOtherFileAndShowsItsLargestKeys() throws IOException {
    Numbers.fill(values(), 1000);
    MapTable maps = state.maps("maps", 0);
    for (int subkey = 0; subkey < 50; subkey++) {
      maps.seek(Numbers.key(subkey % 10 == 0 ? 1 : 2), Numbers.ordered(subkey));
      Numbers.set(maps, subkey);
    }
    write();
    values().seek(Numbers.key(5));
    values().remove();
    Storage other = new MemoryStorage();
    List<StateFile> copy = StateFiles.rewrite(storage, write(), other, "copy");
    assertThat(copy).extracting(StateFile::entries).containsExactly(1049L);

    StateSizes sizes = StateSizes.of(other, copy, 2);
    assertThat(sizes.entries()).isEqualTo(1049);
    assertThat(sizes.bytesByTable())
        .containsEntry("values", 999L * 108)
        .containsEntry("maps", 50L * 116);
    assertThat(sizes.bytesByKeyGroup().values().stream().mapToLong(it -> it).sum())
        .isEqualTo(sizes.bytes());
    assertThat(sizes.largestKeys())
        .extracting(StateSizes.KeySize::entries)
        .containsExactly(45L, 5L);
    assertThat(sizes.largestKeys().get(0).key()).isEqualTo(Bytes.of(Numbers.ordered(2).toArray()));
  }
}
