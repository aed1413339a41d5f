package dev.millrace.runtime.store;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What walks through the files have learnt about large keys, so that the next need not be made. */
final class KeyNotes {
  /** A walk over fewer entries is simply repeated. */
  static final int WORTH_A_NOTE = 16;

  private static final int MOST_KEYS = 4096;

  /**
   * Sort keys between which the files have nothing that the memory has not removed. Without it, a
   * key that is used as a queue would be scanned past all its removed entries each time.
   *
   * @param from as a cursor takes it: the first in the gap, or going backward the one just outside
   * @param to the first live entry after the gap; null if there is none
   */
  record Gap(byte[] from, byte @Nullable [] to) {}

  static final class Note {
    /** How many of the key's entries only the files have; negative if that is not known. */
    long onlyInFiles = -1;

    @Nullable Gap forward;
    @Nullable Gap backward;
  }

  private final Map<Bytes, Note> notes = new HashMap<>();

  boolean hasAny() {
    return !notes.isEmpty();
  }

  @Nullable Note find(ByteWriter keyPrefix) {
    return find(keyPrefix.array(), keyPrefix.size());
  }

  @Nullable Note find(byte[] keyPrefix, int length) {
    return notes.isEmpty() ? null : notes.get(new Bytes(keyPrefix, 0, length));
  }

  /** Whether a sort key is known to be past the files' last of its key, as when a list grows. */
  boolean rulesOut(ByteWriter sortKey, int keyLength) {
    Note note = find(sortKey.array(), keyLength);
    Gap gap = note == null ? null : note.backward;
    return gap != null
        && compare(sortKey, gap.from) < 0
        && (gap.to == null || compare(sortKey, gap.to) > 0);
  }

  Note of(byte[] keyPrefix) {
    if (notes.size() > MOST_KEYS) {
      notes.clear();
    }
    return notes.computeIfAbsent(Bytes.of(keyPrefix), absent -> new Note());
  }

  void forgetCount(byte[] keyPrefix) {
    Note note = find(keyPrefix, keyPrefix.length);
    if (note != null) {
      note.onlyInFiles = -1;
    }
  }

  void forgetCounts() {
    notes.values().forEach(note -> note.onlyInFiles = -1);
  }

  void clear() {
    notes.clear();
  }

  private static int compare(ByteWriter sortKey, byte[] other) {
    return Arrays.compareUnsigned(sortKey.array(), 0, sortKey.size(), other, 0, other.length);
  }
}
