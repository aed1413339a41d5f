package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.snapshot.LiveEntry;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.StateStore;

/**
 * The part of a table that is in memory: its cursor, scans and expiry. Records other than the
 * cursor's move or expire only in {@link #begin}.
 */
abstract class Table extends TableRecords {
  private static final byte[] NO_BYTES = {};
  private static final int[] NO_ANCHORS = {};
  private static final int SWEPT_PER_INSERT = 4;
  private static final int PAGES_PER_STEP = 32;

  final Probe probe = new Probe();

  /** The record under the cursor, or NONE. */
  int current;

  private final Key keyView = new Key();
  private final ByteReader valueView = new ByteReader();
  private byte[] valueArray = NO_BYTES;
  private int valueOffset;
  private int valueLength;

  /** Whether a removal has undone what {@link #find} noted for {@link #link}. */
  private boolean searchIsStale;

  private boolean scanning;

  /** Where a scan goes on when the cursor is on no record. */
  private int upcoming;

  private int[] anchors = NO_ANCHORS;
  private int nextAnchor;

  private long ttlMillis = StateStore.FOREVER;
  private long now = LiveEntry.NO_STAMP;
  private int sweepHand;
  private long sweepDebt;

  /** No entry was written before this, as far as the last full sweep saw. */
  private long oldestStamp = Long.MIN_VALUE;

  private long oldestInSweep = Long.MIN_VALUE;

  Table(int links, boolean stamped, Workspace workspace) {
    super(links, stamped, workspace);
  }

  /** The record after this one in a scan of its key. */
  int step(int address) {
    return after(address);
  }

  final long timeToLive() {
    return ttlMillis;
  }

  final boolean isScanning() {
    return scanning;
  }

  final void setTimeToLive(long millis) {
    ttlMillis = millis;
    now = LiveEntry.NO_STAMP;
  }

  /** Frees the records, and notes no removal for them. */
  void clear() {
    boolean tracked = arena.isTracked();
    arena = newArena();
    if (tracked) {
      arena.track();
    }
    index = new HashIndex();
    entries = 0;
    sweepHand = 0;
    release();
  }

  final byte[] valueArray() {
    return valueArray;
  }

  final int valueOffset() {
    return valueOffset;
  }

  final int valueLength() {
    return valueLength;
  }

  final ByteReader value() {
    return valueView.point(valueArray, valueOffset, valueLength);
  }

  Key key() {
    return keyOf(current, keyView);
  }

  final void edit(int length) {
    if (current != NONE && length == valueLength) {
      setValueArray(arena.writable(current));
      arena.markEdited(current);
    } else {
      insertOrResize(length);
    }
    if (stamped) {
      arena.setStamp(current, now);
    }
  }

  private void insertOrResize(int length) {
    if (current == NONE) {
      insert(length);
      arena.markNew(current);
    } else {
      arena.markEdited(current);
      standOn(arena.resizeInPlace(current, length) ? current : move(current, length));
    }
  }

  final void remove() {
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

  final void discard() {
    int address = current;
    remove();
    if (address != NONE && !scanning) {
      arena.vacate(address);
    }
  }

  final boolean next() {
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
        address = first(anchors[nextAnchor++]);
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
    release();
    if (ttlMillis != StateStore.FOREVER) {
      expireSome();
    }
    if (arena.isSparse()) {
      compactPage();
    }
  }

  private void expireSome() {
    now = workspace.clock.getAsLong();
    if (sweepDebt > 0) {
      sweepDebt = mayHoldExpired() ? sweepDebt - sweepPage() : 0;
    }
  }

  final void startScan(int first) {
    release();
    scanning = true;
    upcoming = first;
  }

  void startScanOfAll() {
    begin();
    startScan(NONE);
    anchors = new int[index.size()];
    forEachAnchor(anchor -> anchors[nextAnchor++] = anchor);
    nextAnchor = 0;
  }

  /** Removes a key's records. A scan of all keys that is within this key goes on with the next. */
  final void deleteChain(int anchor) {
    int position = current == NONE && scanning ? upcoming : current;
    if (scanning && position != NONE && index.findKey(arena, keyOf(position, keyView)) == anchor) {
      current = NONE;
      upcoming = NONE;
    } else {
      release();
    }
    searchIsStale = true;
    for (int address = first(anchor); address != NONE; ) {
      int doomed = address;
      address = after(doomed);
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

  /** Like a seek of any kind of table. */
  final boolean seekRecord(Key key, byte[] subkey, int offset, int length) {
    begin();
    probe.setKey(key);
    probe.setSubkey(subkey, offset, length);
    return arrive(find(key));
  }

  /** Adds the entry that the last seek missed, as one that is unchanged from a file. */
  final void adopt(byte[] value, int offset, int length, long stamp) {
    insert(length);
    System.arraycopy(value, offset, valueArray, valueOffset, length);
    if (stamped) {
      arena.setStamp(current, stamp);
      oldestStamp = Math.min(oldestStamp, stamp);
      oldestInSweep = Math.min(oldestInSweep, stamp);
    }
  }

  /** Shows a value for the entry that the last seek missed. */
  final void show(byte[] value, int offset, int length) {
    valueArray = value;
    valueOffset = offset;
    valueLength = length;
  }

  /** In an empty table, misses what another last looked for, and may show that one's value. */
  final void standLike(Table other, boolean withValue) {
    ByteReader subkey = other.probe.subkey(new ByteReader());
    seekRecord(other.probe.key(new Key()), subkey.array(), subkey.position(), subkey.remaining());
    if (withValue) {
      show(other.valueArray, other.valueOffset, other.valueLength);
    }
  }

  final long stampOfCurrent() {
    return stamped ? arena.stamp(current) : LiveEntry.NO_STAMP;
  }

  final void markCurrent() {
    if (current != NONE) {
      arena.markEdited(current);
    }
  }

  /** Removes the entry that the last seek missed from the files. */
  final void removeStored() {
    arena.noteOutdatedBytes(valueLength);
    valueLength = 0;
    noteRemoval(probe.key(keyView), probe.subkey(new ByteReader()));
  }

  /** Empties this table into a new one of another layout, which takes its place. */
  final <T extends Table> T moveTo(T successor) {
    Table target = successor;
    target.removals = removals;
    if (arena.isTracked()) {
      target.track();
    }
    ByteReader subkey = new ByteReader();
    arena.drain(
        address -> {
          standOn(address);
          subkeyOf(address, subkey);
          target.seekRecord(
              keyOf(address, keyView), subkey.array(), subkey.position(), subkey.remaining());
          target.adopt(valueArray, valueOffset, valueLength, stampOfCurrent());
          target.arena.markLike(target.current, arena, address);
        });
    target.setTimeToLive(ttlMillis);
    target.release();
    return successor;
  }

  private void deleteAtProbe(int address) {
    delete(address);
    searchIsStale = true;
  }

  /** Ends the seek or scan. */
  final void release() {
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

  private boolean isExpired(int address) {
    return ttlMillis != StateStore.FOREVER && isExpiredAt(arena.stamp(address));
  }

  final boolean isExpiredAt(long stamp) {
    return ttlMillis != StateStore.FOREVER && stamp <= now - ttlMillis;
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
}
