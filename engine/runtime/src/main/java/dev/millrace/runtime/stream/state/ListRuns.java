package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one state's lists. A list is runs of elements under rising numbers, and then a tail,
 * which takes new elements until it is full and becomes a run. With a time to live there is no
 * tail, and each new element is a run.
 */
final class ListRuns {
  /** The number of a tail. */
  static final long TAIL = Long.MAX_VALUE;

  /** A copy of elements that lie end to end. */
  record Run(long number, byte[] elements) {}

  private final SortedTable runs;
  private final Bundles tails;
  private final boolean expiring;
  private final boolean refreshOnRead;
  private final ByteWriter subkey = new ByteWriter();
  private final ByteWriter written = new ByteWriter();

  ListRuns(SortedTable runs, Bundles tails, boolean expiring, boolean refreshOnRead) {
    this.runs = runs;
    this.tails = tails;
    this.expiring = expiring;
    this.refreshOnRead = refreshOnRead;
  }

  void append(Key key, Bytes namespace, ByteWriter elements) {
    if (expiring) {
      seekNewRun(key, namespace);
      runs.put(elements);
    } else if (tails.seek(key, namespace) && tails.size() + elements.size() > Bundles.MOST_BYTES) {
      copyTailToRun(key, namespace);
      tails.splice(0, tails.size(), elements);
    } else {
      tails.splice(tails.size(), 0, elements);
    }
  }

  boolean isEmpty(Key key, Bytes namespace) {
    return !tails.seek(key, namespace) && !scanFrom(key, namespace, 0);
  }

  /** The first run with at least this number; null if there is none. */
  @Nullable Run read(Key key, Bytes namespace, long from) {
    if (!scanFrom(key, namespace, from)) {
      return tails.seek(key, namespace) ? new Run(TAIL, Subkeys.copy(tails.from(0)).array()) : null;
    }
    if (refreshOnRead) {
      runs.edit(runs.valueLength());
    }
    return new Run(number(namespace), Subkeys.copy(runs.value()).array());
  }

  /** Takes bytes out of a run, if it has not expired. */
  void cut(Key key, Bytes namespace, long number, int position, int length) {
    written.reset();
    if (number == TAIL) {
      tails.seek(key, namespace);
      tails.splice(position, length, written);
    } else if (runs.seek(key, subkey(namespace, number))) {
      if (length == runs.valueLength()) {
        runs.remove();
        return;
      }
      int end = position + length;
      written.write(runs.valueArray(), runs.valueOffset(), position);
      written.write(runs.valueArray(), runs.valueOffset() + end, runs.valueLength() - end);
      runs.put(written);
    }
  }

  void clear(Key key, Bytes namespace) {
    for (boolean more = scanFrom(key, namespace, 0); more; more = next(namespace)) {
      runs.remove();
    }
    if (tails.seek(key, namespace)) {
      tails.remove();
    }
  }

  void forEachKey(Consumer<Key> action) {
    new Locator.InMaps(runs).forEachEntry(action);
    tails.forEach(action);
  }

  /** Rewrites every element from its stored schema to the present one. */
  <T> void migrate(Serializer.Reader<T> stored, Serializer<T> serializer) {
    for (runs.scanAll(); runs.next(); ) {
      runs.put(rewritten(runs.value(), stored, serializer));
    }
    tails.forEach(
        key -> tails.splice(0, tails.size(), rewritten(tails.from(0), stored, serializer)));
  }

  /** Makes runs of all tails, as a time to live needs. */
  void closeTails() {
    tails.forEach(
        key -> {
          copyTailToRun(key.copy(), tails.namespace());
          tails.remove();
        });
  }

  private <T> ByteWriter rewritten(
      ByteReader elements, Serializer.Reader<T> stored, Serializer<T> serializer) {
    written.reset();
    while (elements.remaining() > 0) {
      serializer.write(stored.read(elements), written);
    }
    return written;
  }

  private void copyTailToRun(Key key, Bytes namespace) {
    seekNewRun(key, namespace);
    ByteReader tail = tails.from(0);
    runs.put(tail.array(), tail.position(), tail.remaining());
  }

  private void seekNewRun(Key key, Bytes namespace) {
    runs.scanBackwardFrom(key, subkey(namespace, TAIL));
    runs.seek(key, subkey(namespace, next(namespace) ? number(namespace) + 1 : 0));
  }

  private boolean scanFrom(Key key, Bytes namespace, long number) {
    if (!runs.mayHaveAny()) {
      return false;
    }
    runs.scanFrom(key, subkey(namespace, number));
    return next(namespace);
  }

  private boolean next(Bytes namespace) {
    return runs.next() && Subkeys.begins(runs.subkey(), namespace);
  }

  private long number(Bytes namespace) {
    ByteReader found = runs.subkey();
    found.skip(namespace.length());
    return found.readOrderedLong();
  }

  private ByteWriter subkey(Bytes namespace, long number) {
    subkey.reset().write(namespace.array(), namespace.offset(), namespace.length());
    subkey.writeOrderedLong(number);
    return subkey;
  }
}
