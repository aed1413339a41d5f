package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.runtime.snapshot.CapturedState;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.StateFiles;
import dev.millrace.runtime.snapshot.WatchedStorage;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.StateOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** The subtasks of one operator, to which everything happens that must not change their state. */
final class Subtasks implements AutoCloseable {
  final List<OperatorState> states = new ArrayList<>();
  final WatchedStorage storage = new WatchedStorage();
  long now;

  private final Random random;
  private final StateOptions options;
  private LocalState local;
  private int keyGroups = 16;
  private int names;

  Subtasks(Random random, long memoryBytes) {
    this.random = random;
    this.options = new StateOptions(memoryBytes, StateOptions.DEFAULT.folders(), 0);
    this.local = new LocalState(options);
    states.add(OperatorState.keyed(local, keyGroups, () -> now));
  }

  OperatorState ownerOf(Key key) {
    int group = KeyGroupRange.keyGroup(key.hash(), keyGroups);
    return states.get(KeyGroupRange.owner(group, states.size(), keyGroups));
  }

  long entries() {
    return states.stream().mapToLong(OperatorState::entries).sum();
  }

  /** As another table's growth may cause at any time. */
  void maybeSpill(OperatorState state, int oneIn) throws IOException {
    if (random.nextInt(oneIn) == 0) {
      state.tiers.spill();
    }
  }

  /** Something that happens between two calls of an operator. */
  void disturb() throws IOException, InterruptedException {
    OperatorState state = states.get(random.nextInt(states.size()));
    switch (random.nextInt(10)) {
      case 0, 1 -> write(capture());
      case 2 -> state.capture(false).close();
      case 3 -> failToWrite(state.capture(random.nextBoolean()));
      case 4, 5 -> state.tiers.layers.awaitMerges();
      case 6 -> state.maintain();
      case 7 -> state.tiers.maintain(0);
      case 8 -> state.skipCapture();
      default -> state.tiers.spill();
    }
  }

  List<CapturedState> capture() {
    return states.stream().map(state -> state.capture(random.nextInt(4) == 0)).toList();
  }

  List<StateFile> write(List<CapturedState> captured) throws IOException {
    List<StateFile> files = new ArrayList<>();
    for (CapturedState state : captured) {
      files.addAll(state.write(storage, "state/" + names++));
    }
    return files;
  }

  /**
   * To any parallelism, now and then in a new process, from a savepoint or with other key groups.
   */
  void restore(List<StateFile> checkpoint) throws IOException {
    close();
    List<StateFile> files =
        random.nextInt(5) == 0
            ? StateFiles.rewrite(storage, checkpoint, storage, "state/" + names++)
            : checkpoint;
    Set<String> needed = files.stream().map(StateFile::path).collect(Collectors.toSet());
    storage.keepOnly(needed);
    local = random.nextBoolean() ? local : new LocalState(options);
    keyGroups = random.nextInt(5) == 0 ? 4 + random.nextInt(30) : keyGroups;
    int parallelism = 1 + random.nextInt(3);
    for (int i = 0; i < parallelism; i++) {
      OperatorState state = OperatorState.keyed(local, keyGroups, () -> now);
      state.restore(storage, files, KeyGroupRange.of(i, parallelism, keyGroups), "");
      states.add(state);
    }
  }

  @Override
  public void close() {
    states.forEach(OperatorState::close);
    states.clear();
  }

  private void failToWrite(CapturedState captured) {
    storage.full = true;
    try {
      captured.write(storage, "state/" + names++);
    } catch (IOException full) {
      assertThatThrownBy(() -> captured.write(storage, "again"))
          .isInstanceOf(IllegalStateException.class);
    }
    storage.full = false;
  }
}
