package dev.millrace.sql.lookup;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.table.TableLookup;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One subtask's recent answers. The least recently used go first. */
final class AnswerCache {
  /** Holds whatever the options say, so that long rows or many keys cannot fill the memory. */
  private static final long MAX_BYTES = 32L << 20;

  private static final int BYTES_PER_ENTRY = 150;

  private static final class Entry {
    final byte[] answer;
    final int rows;
    final long writtenAt;
    long readAt;

    Entry(byte[] answer, int rows, long now) {
      this.answer = answer;
      this.rows = rows;
      this.writtenAt = now;
      this.readAt = now;
    }
  }

  private final TableLookup.Cache limits;
  private final Map<Bytes, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private long rows;
  private long bytes;

  AnswerCache(TableLookup.Cache limits) {
    this.limits = limits;
  }

  byte @Nullable [] get(Bytes key, long now) {
    Entry entry = entries.get(key);
    if (entry == null) {
      return null;
    }
    if (now - entry.writtenAt >= limits.millisAfterWrite()
        || now - entry.readAt >= limits.millisAfterAccess()) {
      entries.remove(key);
      count(key, entry, -1);
      return null;
    }
    entry.readAt = now;
    return entry.answer;
  }

  /** The key must not be in the cache. */
  void put(Bytes key, byte[] answer, int rowsInAnswer, long now) {
    if (rowsInAnswer == 0 && !limits.keepsMisses()) {
      return;
    }
    Entry entry = new Entry(answer, Math.max(1, rowsInAnswer), now);
    entries.put(Bytes.of(key.toArray()), entry);
    count(key, entry, 1);
    Iterator<Map.Entry<Bytes, Entry>> oldest = entries.entrySet().iterator();
    while (rows > limits.maxRows() || bytes > MAX_BYTES) {
      Map.Entry<Bytes, Entry> gone = oldest.next();
      count(gone.getKey(), gone.getValue(), -1);
      oldest.remove();
    }
  }

  private void count(Bytes key, Entry entry, long sign) {
    rows += sign * entry.rows;
    bytes += sign * (BYTES_PER_ENTRY + key.length() + entry.answer.length);
  }
}
