package dev.millrace.runtime.stream.state;

import dev.millrace.api.state.ListState;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.SortedTable;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** A list with one entry for each element, under a rising number. */
final class KeyedList<T> extends Members<T> implements ListState<T>, Mergeable {
  private final ByteWriter subkey = new ByteWriter();

  KeyedList(Entries<T> entries, Scope scope, Supplier<Bytes> namespace) {
    super(entries, scope, namespace);
  }

  @Override
  public Iterable<T> get() {
    return elements(namespace.get());
  }

  @Override
  public void add(T value) {
    append(nextNumber(), value);
  }

  @Override
  public void addAll(List<T> values) {
    long number = nextNumber();
    for (T value : values) {
      append(number++, value);
    }
  }

  @Override
  public void update(List<T> values) {
    clear();
    addAll(values);
  }

  @Override
  public void absorb(Bytes other) {
    long number = nextNumber();
    for (Iterator<T> taken = elements(other).iterator(); taken.hasNext(); taken.remove()) {
      append(number++, taken.next());
    }
  }

  private Iterable<T> elements(Bytes prefix) {
    return members(prefix, (key, element) -> Objects.requireNonNull(entries.get(key, element)));
  }

  private void append(long number, T value) {
    begin(subkey).writeOrderedLong(number);
    entries.put(
        scope.key(),
        new Bytes(subkey.array(), 0, subkey.size()),
        Objects.requireNonNull(value, "A ListState cannot hold null"));
  }

  private long nextNumber() {
    begin(subkey).writeOrderedLong(Long.MAX_VALUE);
    SortedTable table = entries.forScan();
    table.scanBackwardFrom(scope.key(), subkey);
    if (!table.next() || !Subkeys.begins(table.subkey(), namespace.get())) {
      return 0;
    }
    ByteReader last = table.subkey();
    last.skip(namespace.get().length());
    return last.readOrderedLong() + 1;
  }
}
