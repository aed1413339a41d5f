package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.TimerQueue;

/**
 * A set of records whose subkey is a time and a namespace, and a heap that orders them. The heap
 * holds hashes, not addresses, so sifting touches no record. A removed timer stays in the heap
 * until it reaches the top or the heap is rebuilt.
 */
final class Timers extends Table implements TimerQueue {
  private static final int TOLERATED_REMOVALS = 64;

  private final ByteWriter subkey = new ByteWriter();
  private final ByteReader scratch = new ByteReader();
  private final Key polledKey = new Key();
  private final ByteReader polledNamespace = new ByteReader();
  private TimerHeap heap = new TimerHeap();
  private int soughtHash;
  private long polledTime;

  Timers(Shared shared) {
    super(TableKind.TIMERS, false, shared);
  }

  @Override
  public void add(long time, Key key, Bytes namespace) {
    if (!seek(time, key, namespace)) {
      edit(0);
    }
  }

  @Override
  public void remove(long time, Key key, Bytes namespace) {
    if (seek(time, key, namespace)) {
      remove();
      if (heap.size() > 2 * index.size() + TOLERATED_REMOVALS) {
        rebuildHeap();
      }
    }
  }

  @Override
  public long nextTime() {
    while (heap.size() > index.size() && earliest() == NONE) {
      heap.removeFirst();
    }
    return heap.size() == 0 ? Long.MAX_VALUE : heap.firstTime();
  }

  @Override
  public boolean poll(long now) {
    while (heap.size() > 0 && heap.firstTime() <= now) {
      begin();
      int address = earliest();
      heap.removeFirst();
      if (address != NONE) {
        // The views outlive the record, since its bytes are never written again.
        keyOf(address, polledKey);
        polledTime = subkeyOf(address, polledNamespace).readLong();
        delete(address);
        return true;
      }
    }
    return false;
  }

  @Override
  public long time() {
    return polledTime;
  }

  @Override
  public Key key() {
    return polledKey;
  }

  @Override
  public ByteReader namespace() {
    return scratch.point(
        polledNamespace.array(), polledNamespace.position(), polledNamespace.remaining());
  }

  @Override
  public void clear() {
    super.clear();
    heap = new TimerHeap();
  }

  @Override
  long sizeInBytes() {
    return super.sizeInBytes() + heap.sizeInBytes();
  }

  @Override
  int find(Key key) {
    soughtHash = probe.entryHash();
    return index.findEntry(arena, soughtHash, probe);
  }

  @Override
  void link(int address) {
    index.add(soughtHash, address);
    heap.add(timeOf(address), soughtHash);
  }

  @Override
  void unlink(int address) {
    index.remove(arena.entryHash(address), address);
  }

  @Override
  void relink(int from, int to) {
    index.replace(arena.entryHash(to), from, to);
  }

  private boolean seek(long time, Key key, Bytes namespace) {
    begin();
    subkey.reset().writeLong(time);
    subkey.write(namespace.array(), namespace.offset(), namespace.length());
    probe.setKey(key);
    probe.setSubkey(subkey.array(), 0, subkey.size());
    return arrive(find(key));
  }

  private int earliest() {
    return index.findBySubkeyStart(arena, heap.firstHash(), heap.firstTime());
  }

  private long timeOf(int address) {
    byte[] page = arena.page(address);
    return Words.getLong(page, arena.subkeyOffset(page, Records.offset(address)));
  }

  private void rebuildHeap() {
    heap = new TimerHeap();
    kind.forEachAnchor(arena, address -> heap.add(timeOf(address), arena.entryHash(address)));
  }
}
