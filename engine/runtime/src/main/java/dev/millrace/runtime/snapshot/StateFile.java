package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.state.KeyGroupRange;
import java.util.Map;

/**
 * One file's part in an operator's state. Of two files that hold an entry, the later in the
 * operator's list decides.
 *
 * @param path relative to the storage
 * @param entries how many the whole file has, removals included
 * @param startKeyGroup the first key group that counts; the file may hold more
 * @param endKeyGroup the one after the last that counts
 * @param indexOffset where the file's index begins
 * @param checksum of the index, which covers the rest
 * @param floors by {@link TableId#family}: the slices, timers and stamps below this are gone
 */
public record StateFile(
    String path,
    long size,
    long entries,
    int maxParallelism,
    int startKeyGroup,
    int endKeyGroup,
    long indexOffset,
    int checksum,
    Map<String, Long> floors) {

  KeyGroupRange range() {
    return new KeyGroupRange(startKeyGroup, endKeyGroup);
  }

  StateFile with(KeyGroupRange range, Map<String, Long> newFloors) {
    return new StateFile(
        path,
        size,
        entries,
        maxParallelism,
        range.start(),
        range.end(),
        indexOffset,
        checksum,
        newFloors);
  }
}
