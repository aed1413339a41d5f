package dev.millrace.runtime.snapshot;

/**
 * Describes a file with the state of one operator in one subtask.
 *
 * @param path relative to the storage
 * @param startKeyGroup the first key group with entries
 * @param endKeyGroup the one after the last with entries
 * @param indexOffset where the file's index begins
 * @param checksum of the index, which covers all other blocks
 */
public record StateFile(
    String path,
    long size,
    long entries,
    int maxParallelism,
    int startKeyGroup,
    int endKeyGroup,
    long indexOffset,
    int checksum) {

  /** Describes a copy of the file. */
  public StateFile withPath(String newPath) {
    return new StateFile(
        newPath, size, entries, maxParallelism, startKeyGroup, endKeyGroup, indexOffset, checksum);
  }
}
