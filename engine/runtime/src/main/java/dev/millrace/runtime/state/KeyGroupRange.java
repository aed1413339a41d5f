package dev.millrace.runtime.state;

/** The key groups that a subtask owns: from {@code start} up to but not including {@code end}. */
public record KeyGroupRange(int start, int end) {
  public static KeyGroupRange of(int subtask, int parallelism, int maxParallelism) {
    return new KeyGroupRange(
        (subtask * maxParallelism + parallelism - 1) / parallelism,
        ((subtask + 1) * maxParallelism + parallelism - 1) / parallelism);
  }

  public static int keyGroup(int keyHash, int maxParallelism) {
    int mask = maxParallelism - 1;
    // The same result for a power of two, without a division for each record.
    return (maxParallelism & mask) == 0
        ? keyHash & mask
        : (keyHash & Integer.MAX_VALUE) % maxParallelism;
  }

  /** The subtask whose range holds a key group. */
  public static int owner(int keyGroup, int parallelism, int maxParallelism) {
    return keyGroup * parallelism / maxParallelism;
  }

  public KeyGroupRange intersection(KeyGroupRange other) {
    return new KeyGroupRange(Math.max(start, other.start), Math.min(end, other.end));
  }

  public boolean isEmpty() {
    return start >= end;
  }

  public boolean contains(int keyGroup) {
    return keyGroup >= start && keyGroup < end;
  }
}
