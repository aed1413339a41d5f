package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import org.jspecify.annotations.Nullable;

/**
 * A set of records whose subkey is a time and a namespace, and a heap that orders them. The heap
 * holds hashes, not addresses, so sifting touches no record. A removed timer stays in the heap
 * until it reaches the top or the heap is rebuilt.
 */
final class Timers extends EntrySet {
  private static final int TOLERATED_REMOVALS = 64;

  private final ByteWriter subkey = new ByteWriter();
  private final ByteReader scratch = new ByteReader();
  private final ByteReader linked = new ByteReader();
  private final Key polledKey = new Key();
  private final ByteReader polledNamespace = new ByteReader();
  private final Keys upcoming = new Keys();
  private TimerHeap heap = new TimerHeap();

  private long polledTime;

  Timers(Workspace workspace) {
    super(workspace);
  }

  static long timeOf(Records records, int address) {
    byte[] page = records.page(address);
    long word = Words.getLong(page, records.subkeyOffset(page, Records.offset(address)));
    return Long.reverseBytes(word) ^ Long.MIN_VALUE;
  }

  boolean seek(long time, Key key, Bytes namespace) {
    subkey.reset().writeOrderedLong(time);
    subkey.write(namespace.array(), namespace.offset(), namespace.length());
    return seekRecord(key, subkey.array(), 0, subkey.size());
  }

  /** Removes the timer that the seek has found. */
  void cancel() {
    remove();
    if (heap.size() > 2 * index.size() + TOLERATED_REMOVALS) {
      heap = new TimerHeap();
      forEachAnchor(address -> heap.add(timeOf(arena, address), arena.entryHash(address)));
    }
  }

  long nextTime() {
    while (heap.size() > index.size() && earliest() == NONE) {
      heap.removeFirst();
    }
    return heap.size() == 0 ? Long.MAX_VALUE : heap.firstTime();
  }

  @Nullable Keys upcoming(long now) {
    int count = index.isCached() ? 0 : heap.lineUp(now);
    if (count == 0) {
      return null;
    }
    index.touch(arena, heap.linedUpHashes(), 0, count);
    upcoming.reset();
    Key key = new Key();
    for (int i = 0; i < count; i++) {
      int address = addressOf(heap.linedUpTime(i), heap.linedUpHashes()[i]);
      if (address != NONE) {
        upcoming.add(keyOf(address, key));
      }
    }
    return upcoming;
  }

  boolean poll(long now) {
    while (heap.size() > 0 && heap.firstTime() <= now) {
      begin();
      int address = earliest();
      heap.removeFirst();
      if (address != NONE) {
        // The views outlive the record, since its bytes stay until the operator returns.
        keyOf(address, polledKey);
        polledTime = subkeyOf(address, polledNamespace).readOrderedLong();
        delete(address);
        return true;
      }
    }
    return false;
  }

  long time() {
    return polledTime;
  }

  @Override
  Key key() {
    return polledKey;
  }

  ByteReader namespace() {
    return scratch.point(
        polledNamespace.array(), polledNamespace.position(), polledNamespace.remaining());
  }

  @Override
  void clear() {
    super.clear();
    heap = new TimerHeap();
  }

  @Override
  long sizeInBytes() {
    return super.sizeInBytes() + heap.sizeInBytes();
  }

  @Override
  long headroomBytes() {
    return super.headroomBytes() + heap.headroomBytes();
  }

  @Override
  void link(int address) {
    super.link(address);
    heap.add(probe.subkey(linked).readOrderedLong(), soughtHash);
  }

  private int earliest() {
    return addressOf(heap.firstTime(), heap.firstHash());
  }

  private int addressOf(long time, int hash) {
    return index.findBySubkeyStart(arena, hash, Long.reverseBytes(time ^ Long.MIN_VALUE));
  }
}
