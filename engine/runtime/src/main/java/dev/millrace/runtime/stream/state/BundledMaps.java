package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The entries of a map state. A key's small map is one bundle: its subkeys in order, each with its
 * value, both after their lengths. A map that outgrows that has an entry of the store for each of
 * its own, until it is empty again.
 */
final class BundledMaps implements Slots {
  private final Bundles small;
  private final Locator large;
  private final ByteWriter entry = new ByteWriter();
  private final ByteReader view = new ByteReader();
  private Key key = new Key();
  private Bytes subkey = Bytes.EMPTY;
  private boolean bundled;
  private boolean found;
  private boolean scanning;

  /** Where in the bundle the entry that was found begins, its value begins, and both end. */
  private int start;

  private int valueStart;
  private int end;

  BundledMaps(Bundles small, Locator large) {
    this.small = small;
    this.large = large;
  }

  @Override
  public boolean seek(Key soughtKey, Bytes soughtSubkey) {
    key = soughtKey;
    subkey = soughtSubkey;
    bundled = small.seek(key, Bytes.EMPTY);
    found = bundled ? find() : large.seek(key, subkey);
    return found;
  }

  @Override
  public ByteReader value() {
    return bundled ? small.between(valueStart, end) : large.value();
  }

  @Override
  public void put(ByteWriter value) {
    if (!bundled && (found || hasLarge())) {
      large.put(value);
      found = true;
      return;
    }
    entry.reset().writeSized(subkey.array(), subkey.offset(), subkey.length());
    entry.writeVarLong(value.size());
    int entrySize = entry.size() + value.size();
    if (!found) {
      start = bundled ? firstFrom(subkey) : 0;
      end = start;
    }
    if (!scanning && small.size() - (end - start) + entrySize > Bundles.MOST_BYTES) {
      if (bundled) {
        unbundle(key);
      }
      bundled = false;
      large.seek(key, subkey);
      large.put(value);
    } else {
      small.resize(start, end - start, entrySize);
      small.fill(start, entry);
      valueStart = start + entry.size();
      small.fill(valueStart, value);
      end = start + entrySize;
      bundled = true;
    }
    found = true;
  }

  @Override
  public void remove() {
    if (bundled) {
      small.splice(start, end - start, entry.reset());
    } else {
      large.remove();
    }
  }

  @Override
  public void refresh() {
    throw new UnsupportedOperationException("Entries with a time to live are not bundled");
  }

  @Override
  public void forEachEntry(Consumer<Key> action) {
    found = true;
    bundled = false;
    large.forEachEntry(action);
    bundled = true;
    scanning = true;
    try {
      small.forEach(owner -> forEachBundled(owner, action));
    } finally {
      scanning = false;
    }
  }

  @Override
  public void subkeysFrom(Key owner, ByteWriter from, Predicate<ByteReader> taker) {
    if (!small.seek(owner, Bytes.EMPTY)) {
      large.subkeysFrom(owner, from, taker);
      return;
    }
    ByteReader in = small.from(firstFrom(new Bytes(from.array(), 0, from.size())));
    while (in.remaining() > 0 && taker.test(sized(in))) {
      in.skip(in.readVarInt());
    }
  }

  /** Gives every entry one of the store's, as a time to live needs. */
  void unbundleAll() {
    small.forEach(owner -> unbundle(owner.copy()));
  }

  private void forEachBundled(Key owner, Consumer<Key> action) {
    for (start = 0; start < small.size(); start = end) {
      ByteReader in = small.from(start);
      subkey = Subkeys.copy(sized(in));
      int valueLength = in.readVarInt();
      valueStart = small.size() - in.remaining();
      end = valueStart + valueLength;
      action.accept(owner);
    }
  }

  private void unbundle(Key owner) {
    ByteReader in = ByteReader.of(Subkeys.copy(small.from(0)).array());
    small.remove();
    while (in.remaining() > 0) {
      large.seek(owner, Subkeys.copy(sized(in)));
      ByteReader value = sized(in);
      large.cursor().put(value.array(), value.position(), value.remaining());
    }
  }

  /** Leaves the store standing on the missing entry if the key has others there. */
  private boolean hasLarge() {
    MapTable table = (MapTable) large.cursor();
    table.scan(key);
    if (!table.next()) {
      return false;
    }
    large.seek(key, subkey);
    return true;
  }

  private boolean find() {
    ByteReader in = small.from(0);
    byte[] array = in.array();
    byte[] sought = subkey.array();
    int base = in.position();
    while (in.remaining() > 0) {
      int at = in.position();
      int length = in.readVarInt();
      int from = in.skip(length);
      int valueAt = in.skip(in.readVarInt());
      if (length == subkey.length() && Words.equal(array, from, sought, subkey.offset(), length)) {
        start = at - base;
        valueStart = valueAt - base;
        end = in.position() - base;
        return true;
      }
    }
    return false;
  }

  /** The position in the bundle of the first subkey that is not before this one. */
  private int firstFrom(Bytes bound) {
    ByteReader in = small.from(0);
    while (in.remaining() > 0) {
      int position = small.size() - in.remaining();
      int length = in.readVarInt();
      if (new Bytes(in.array(), in.skip(length), length).compareTo(bound) >= 0) {
        return position;
      }
      in.skip(in.readVarInt());
    }
    return small.size();
  }

  private ByteReader sized(ByteReader in) {
    int length = in.readVarInt();
    return view.point(in.array(), in.skip(length), length);
  }
}
