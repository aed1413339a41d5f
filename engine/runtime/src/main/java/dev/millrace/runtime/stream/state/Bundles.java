package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.ValueCursor;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Values that hold several members of a list or map, so that all come with one read of memory. A
 * value is the length of its content, the content, and zeros into which that can grow without
 * moving.
 */
final class Bundles {
  /** A change copies up to this much, and a checkpoint writes it. */
  static final int MOST_BYTES = 1024;

  private static final int HEADER = Integer.BYTES;
  private static final int MOST_GROWTH_FORESEEN = 12;
  private static final int ROOM_STEP = 32;
  private static final int NEVER_SHRUNK = 256;

  private final Locator locator;
  private final Scope scope;
  private final LastSeek last = new LastSeek();
  private final ByteReader content = new ByteReader();
  private int size;

  /** How large recent bundles were when they were removed. */
  private int usualSize;

  Bundles(Locator locator, Scope scope) {
    this.locator = locator;
    this.scope = scope;
  }

  static ByteReader contentOf(byte[] array, int offset, ByteReader view) {
    return view.point(array, offset + HEADER, Words.getInt(array, offset));
  }

  /** Stands on a bundle, and tells whether it exists. None is empty. */
  boolean seek(Key key, Bytes namespace) {
    if (last.moveTo(scope, key, namespace)) {
      size = locator.seek(key, namespace) ? storedSize() : 0;
    }
    return size > 0;
  }

  int size() {
    return size;
  }

  /** The content from a position on, until the next call here. */
  ByteReader from(int position) {
    return between(position, size);
  }

  ByteReader between(int start, int end) {
    ValueCursor cursor = locator.cursor();
    return content.point(cursor.valueArray(), cursor.valueOffset() + HEADER + start, end - start);
  }

  /** Puts bytes in place of a stretch of the content. */
  void splice(int position, int replaced, ByteWriter with) {
    if (size - replaced + with.size() == 0) {
      remove();
    } else {
      resize(position, replaced, with.size());
      fill(position, with);
    }
  }

  /** Writes over the content at a position. */
  void fill(int position, ByteWriter with) {
    ValueCursor cursor = locator.cursor();
    Words.copyFresh(
        with.array(),
        0,
        cursor.valueArray(),
        cursor.valueOffset() + HEADER + position,
        with.size());
  }

  /** Gives a stretch of the content another length, after which it must be filled. */
  void resize(int position, int replaced, int length) {
    int after = size - replaced + length;
    ValueCursor cursor = locator.cursor();
    int room = size == 0 ? firstRoomFor(after) : cursor.valueLength() - HEADER;
    cursor.edit(HEADER + (after <= room ? room : roomFor(after)));
    byte[] array = cursor.valueArray();
    int start = cursor.valueOffset() + HEADER;
    int following = size - position - replaced;
    if (following > 0 && after != size) {
      System.arraycopy(
          array, start + position + replaced, array, start + after - following, following);
    }
    Words.setInt(array, start - HEADER, after);
    if (after < size) {
      Arrays.fill(array, start + after, start + size, (byte) 0);
      if (room > Math.max(MOST_BYTES, 4 * after)) {
        cursor.edit(HEADER + Math.max(NEVER_SHRUNK, after));
      }
    }
    size = after;
  }

  void remove() {
    usualSize += (Math.min(size, MOST_BYTES) - usualSize) / 4;
    locator.remove();
    last.forget();
    size = 0;
  }

  /** Stands on each bundle in turn. */
  void forEach(Consumer<Key> action) {
    last.forget();
    locator.forEachEntry(
        key -> {
          size = storedSize();
          action.accept(key);
        });
  }

  /** That of the bundle on which {@link #forEach} stands. */
  Bytes namespace() {
    return locator.cursor() instanceof MapTable windows
        ? Subkeys.copy(windows.subkey())
        : Bytes.EMPTY;
  }

  private int storedSize() {
    ValueCursor cursor = locator.cursor();
    return Words.getInt(cursor.valueArray(), cursor.valueOffset());
  }

  /** In steps, so that one bundle often fits where another has been removed. */
  private int firstRoomFor(int bytes) {
    int foreseen = Math.min(usualSize + usualSize / 8, MOST_GROWTH_FORESEEN * bytes);
    return bytes >= usualSize ? bytes : (foreseen + ROOM_STEP - 1) & -ROOM_STEP;
  }

  private static int roomFor(int bytes) {
    return Math.max(bytes, Math.min(MOST_BYTES, 2 * bytes));
  }
}
