package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.ValueCursor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * What all tables share: the cursor, scans, expiry and compaction. A subclass says how records are
 * found and chained. Records other than the cursor's move or expire only in {@link #begin}.
 */
abstract class Table implements ValueCursor {
  /** What the tables of one operator have in common. */
  record Shared(LongSupplier clock, AtomicInteger openSnapshots) {}

  private static final byte[] NO_BYTES = {};
  private static final int[] NO_ANCHORS = {};
  private static final int SWEPT_PER_INSERT = 4;
  private static final int PAGES_PER_STEP = 32;

  final TableKind kind;
  final boolean stamped;
  final Probe probe = new Probe();
  Arena arena;

  /** Finds each key's anchor; for timers, each timer. */
  HashIndex index = new HashIndex();

  /** The record under the cursor, or NONE. */
  int current;

  private final Shared shared;
  private final Key keyView = new Key();
  private final ByteReader valueView = new ByteReader();
  private byte[] valueArray = NO_BYTES;
  private int valueOffset;
  private int valueLength;
  private long entries;

  /** Whether a removal has undone what {@link #find} noted for {@link #link}. */
  private boolean searchIsStale;

  private boolean scanning;

  /** Where a scan goes on when the cursor is on no record. */
  private int upcoming;

  private int[] anchors = NO_ANCHORS;
  private int nextAnchor;

  private long ttlMillis = StateStore.FOREVER;
  private long now;
  private int sweepHand;
  private long sweepDebt;

  /** No entry was written before this, as far as the last full sweep saw. */
  private long oldestStamp = Long.MIN_VALUE;

  private long oldestInSweep = Long.MIN_VALUE;

  Table(TableKind kind, boolean stamped, Shared shared) {
    this.kind = kind;
    this.stamped = stamped;
    this.shared = shared;
    this.arena = newArena();
  }

  static Table create(TableKind kind, boolean stamped, Shared shared) {
    return switch (kind) {
      case VALUES -> new HashValues(stamped, shared);
      case MAPS -> new LinkedMaps(stamped, shared);
      case SORTED_MAPS -> new TreeMaps(stamped, shared);
      case TIMERS -> new Timers(shared);
    };
  }

  /** The record that the probe names, whose key is also given, or NONE. */
  abstract int find(Key key);

  /** Enters a new record, which the probe names and which {@link #find} last missed. */
  abstract void link(int address);

  abstract void unlink(int address);

  /** Points all that led to a record at its copy. */
  abstract void relink(int from, int to);

  /** The record after this one in a scan of its key. */
  int step(int address) {
    return kind.next(arena, address);
  }

  long sizeInBytes() {
    return arena.sizeInBytes() + index.sizeInBytes();
  }

  final long entries() {
    return entries;
  }

  final void setTimeToLive(long millis) {
    ttlMillis = millis;
  }

  public void clear() {
    arena = newArena();
    index = new HashIndex();
    entries = 0;
    sweepHand = 0;
    leave();
  }

  public final boolean isEmpty() {
    return entries == 0;
  }

  @Override
  public final byte[] valueArray() {
    return valueArray;
  }

  @Override
  public final int valueOffset() {
    return valueOffset;
  }

  @Override
  public final int valueLength() {
    return valueLength;
  }

  @Override
  public final ByteReader value() {
    return valueView.point(valueArray, valueOffset, valueLength);
  }

  public Key key() {
    return keyOf(current, keyView);
  }

  @Override
  public final void edit(int length) {
    if (current == NONE) {
      insert(length);
    } else if (length == valueLength) {
      setValueArray(arena.writable(current));
    } else {
      standOn(arena.resizeInPlace(current, length) ? current : move(current, length));
    }
    if (stamped) {
      arena.setStamp(current, now);
    }
  }

  @Override
  public final void remove() {
    if (current != NONE) {
      int address = current;
      current = NONE;
      valueLength = 0;
      if (scanning) {
        upcoming = step(address);
        delete(address);
      } else {
        deleteAtProbe(address);
      }
    }
  }

  public final boolean next() {
    if (!scanning) {
      throw new IllegalStateException("No scan is under way: a seek ends it");
    }
    int address = current == NONE ? upcoming : step(current);
    while (true) {
      if (address == NONE) {
        if (nextAnchor == anchors.length) {
          startScan(NONE);
          return false;
        }
        address = kind.first(arena, anchors[nextAnchor++]);
      }
      if (!isExpired(address)) {
        standOn(address);
        return true;
      }
      int expired = address;
      address = step(expired);
      delete(expired);
    }
  }

  /** Stands on what the probe names. */
  final boolean arrive(int address) {
    searchIsStale = false;
    if (address != NONE) {
      if (!isExpired(address)) {
        standOn(address);
        return true;
      }
      deleteAtProbe(address);
    }
    valueLength = 0;
    return false;
  }

  /** Starts a seek or scan: leaves the last one, and does a little of the upkeep that is due. */
  final void begin() {
    leave();
    if (ttlMillis != StateStore.FOREVER) {
      now = shared.clock().getAsLong();
      if (sweepDebt > 0) {
        sweepDebt = mayHoldExpired() ? sweepDebt - sweepPage() : 0;
      }
    }
    if (arena.isSparse()) {
      compactPage();
    }
  }

  final void startScan(int first) {
    leave();
    scanning = true;
    upcoming = first;
  }

  final void startScanOfAll() {
    begin();
    startScan(NONE);
    anchors = new int[index.size()];
    kind.forEachAnchor(arena, anchor -> anchors[nextAnchor++] = anchor);
    nextAnchor = 0;
  }

  /** Removes a key's records. A scan of all keys that is within this key goes on with the next. */
  final void deleteChain(int anchor) {
    int position = current == NONE && scanning ? upcoming : current;
    if (scanning && position != NONE && index.findKey(arena, keyOf(position, keyView)) == anchor) {
      current = NONE;
      upcoming = NONE;
    } else {
      leave();
    }
    searchIsStale = true;
    for (int address = kind.first(arena, anchor); address != NONE; ) {
      int doomed = address;
      address = kind.next(arena, doomed);
      delete(doomed);
    }
  }

  /** A bounded step of expiry and compaction. */
  final void tidy() {
    begin();
    int pages = Math.min(PAGES_PER_STEP, 2 * arena.pageCount());
    for (int i = 0; i < pages && ttlMillis != StateStore.FOREVER && mayHoldExpired(); i++) {
      sweepPage();
    }
    for (int i = 0; i < pages && arena.isSparse(); i++) {
      compactPage();
    }
    if (entries == 0 && arena.sizeInBytes() > 0) {
      clear();
    }
  }

  final FrozenTable freeze(TableId id) {
    return new FrozenTable(id, arena.freeze(), index.size(), entries);
  }

  /** Adds a restored entry. */
  final void load(StoredEntry entry) {
    begin();
    probe.setKey(entry.key);
    probe.setSubkey(entry.array, entry.subkeyOffset, entry.subkeyLength);
    arrive(find(entry.key));
    now = entry.stamp;
    put(entry.array, entry.valueOffset, entry.valueLength);
  }

  final Key keyOf(int address, Key view) {
    byte[] page = arena.page(address);
    int at = Records.offset(address);
    return view.point(page, arena.keyOffset(page, at), arena.keyLength(page, at));
  }

  final ByteReader subkeyOf(int address, ByteReader view) {
    byte[] page = arena.page(address);
    int at = Records.offset(address);
    return view.point(page, arena.subkeyOffset(page, at), arena.subkeyLength(page, at));
  }

  final void delete(int address) {
    unlink(address);
    arena.free(address);
    entries--;
  }

  private void deleteAtProbe(int address) {
    delete(address);
    searchIsStale = true;
  }

  private void leave() {
    current = NONE;
    if (scanning) {
      scanning = false;
      anchors = NO_ANCHORS;
      nextAnchor = 0;
    }
  }

  private void insert(int length) {
    if (scanning) {
      throw new IllegalStateException("An entry cannot be added during a scan");
    }
    int address = probe.store(arena, length);
    if (searchIsStale) {
      find(keyOf(address, keyView));
    }
    link(address);
    entries++;
    sweepDebt += SWEPT_PER_INSERT;
    standOn(address);
  }

  private void standOn(int address) {
    byte[] page = arena.page(address);
    int at = Records.offset(address);
    current = address;
    setValueArray(page);
    valueOffset = arena.valueOffset(page, at);
    valueLength = arena.valueLength(page, at);
  }

  private void setValueArray(byte[] page) {
    if (valueArray != page) {
      valueArray = page;
    }
  }

  private int move(int address, int length) {
    int copy = arena.copy(address, length);
    relink(address, copy);
    arena.free(address);
    return copy;
  }

  private void compactPage() {
    for (int at = arena.firstIn(arena.victim()); at != NONE; at = arena.nextInPage(at)) {
      move(at, arena.valueLength(arena.page(at), Records.offset(at)));
    }
  }

  private boolean isExpired(int address) {
    return ttlMillis != StateStore.FOREVER && now - arena.stamp(address) >= ttlMillis;
  }

  private boolean mayHoldExpired() {
    return oldestStamp <= now - ttlMillis;
  }

  /** Removes what has expired in the next page, and tells how much work that was. */
  private int sweepPage() {
    int seen = 1;
    if (++sweepHand >= arena.pageCount()) {
      sweepHand = 0;
      oldestStamp = oldestInSweep;
      oldestInSweep = now;
    }
    for (int at = arena.firstIn(sweepHand); at != NONE; at = arena.nextInPage(at), seen++) {
      if (isExpired(at)) {
        delete(at);
      } else {
        oldestInSweep = Math.min(oldestInSweep, arena.stamp(at));
      }
    }
    return seen;
  }

  private Arena newArena() {
    int fixedBytes = kind.links * Integer.BYTES + (stamped ? Long.BYTES : 0);
    return new Arena(fixedBytes, shared.openSnapshots());
  }
}
