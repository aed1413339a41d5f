package dev.millrace.runtime.stream.state;

import dev.millrace.api.MillraceException;
import dev.millrace.api.state.ListState;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.state.ListRuns.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A list state, which is read a run at a time. */
final class KeyedList<T> implements ListState<T>, Mergeable {
  /** How much of a cleared list is kept for what {@link #get} gave before. */
  private static final int MOST_KEPT_BYTES = 8 << 20;

  private final ListRuns runs;
  private final Serializer<T> serializer;
  private final Scope scope;
  private final Supplier<Bytes> namespace;
  private final ByteWriter written = new ByteWriter();
  private final List<View> views = new ArrayList<>();
  private final Runnable forgetViews = views::clear;
  private long changes;

  KeyedList(ListRuns runs, Serializer<T> serializer, Scope scope, Supplier<Bytes> namespace) {
    this.runs = runs;
    this.serializer = serializer;
    this.scope = scope;
    this.namespace = namespace;
  }

  @Override
  public Iterable<T> get() {
    View view = new View(scope.key().copy(), namespace.get());
    if (views.isEmpty()) {
      scope.onLeaving(forgetViews);
    }
    views.add(view);
    return view;
  }

  @Override
  public void add(T value) {
    serializer.write(
        Objects.requireNonNull(value, "A ListState cannot hold null"), written.reset());
    append();
  }

  @Override
  public void addAll(List<T> values) {
    values.forEach(this::add);
  }

  @Override
  public void update(List<T> values) {
    clear();
    addAll(values);
  }

  @Override
  public boolean isEmpty() {
    return runs.isEmpty(scope.key(), namespace.get());
  }

  /** As in Flink, what {@link #get} has given for this record still holds the elements. */
  @Override
  public void clear() {
    List<Run> kept = null;
    for (View view : views) {
      if (view.kept == null && view.prefix.equals(namespace.get())) {
        kept = kept == null ? view.copy() : kept;
        view.kept = kept;
      }
    }
    changes++;
    runs.clear(scope.key(), namespace.get());
  }

  @Override
  public void absorb(Bytes other) {
    View taken = new View(scope.key(), other);
    for (Run run = taken.after(null); run != null; run = taken.after(run)) {
      written.reset().write(run.elements());
      append();
    }
    runs.clear(scope.key(), other);
  }

  private void append() {
    changes++;
    runs.append(scope.key(), namespace.get(), written);
  }

  private final class View implements Iterable<T> {
    /** Stands for the runs that were too many to keep. */
    private static final Run DROPPED = new Run(ListRuns.TAIL, new byte[0]);

    private static final Comparator<Run> BY_NUMBER = Comparator.comparingLong(Run::number);

    private final Key key;
    private final Bytes prefix;
    private @Nullable List<Run> kept;

    /** Most lists are only a tail, which is read once however often it is needed. */
    private @Nullable Run onlyTail;

    private long changesAtRead;

    View(Key key, Bytes prefix) {
      this.key = key;
      this.prefix = prefix;
    }

    @Override
    public Iterator<T> iterator() {
      return new Elements(this);
    }

    @SuppressWarnings("ReferenceEquality")
    @Nullable Run after(@Nullable Run last) {
      if (last != null && last.number() == ListRuns.TAIL) {
        return null;
      }
      long from = last == null ? 0 : last.number() + 1;
      if (kept == null) {
        return last == null ? first() : runs.read(key, prefix, from);
      }
      int found = Collections.binarySearch(kept, new Run(from, DROPPED.elements()), BY_NUMBER);
      int place = found < 0 ? -found - 1 : found;
      Run next = place < kept.size() ? kept.get(place) : null;
      if (next == DROPPED) {
        throw new MillraceException(
            "A ListState of over 8 MiB was cleared or updated before it was read. Read it first.");
      }
      return next;
    }

    private @Nullable Run first() {
      if (onlyTail != null && changesAtRead == changes) {
        return onlyTail;
      }
      Run first = runs.read(key, prefix, 0);
      onlyTail = first != null && first.number() == ListRuns.TAIL ? first : null;
      changesAtRead = changes;
      return first;
    }

    List<Run> copy() {
      List<Run> copy = new ArrayList<>(1);
      long bytes = 0;
      for (Run run = after(null); run != null; run = after(run)) {
        if (bytes > MOST_KEPT_BYTES) {
          copy.add(DROPPED);
          break;
        }
        bytes += run.elements().length;
        copy.add(run);
      }
      return copy;
    }
  }

  private final class Elements implements Iterator<T> {
    private final View view;
    private final ByteReader in = new ByteReader();
    private long expectedChanges = changes;
    private @Nullable Run run;

    /** Where the element that was given last lies in the store; its length is 0 if it does not. */
    private long number;

    private int position;
    private int length;

    Elements(View view) {
      this.view = view;
    }

    @Override
    public boolean hasNext() {
      if (in.remaining() > 0) {
        return true;
      }
      Run next = view.after(run);
      if (next != null) {
        run = next;
        in.point(next.elements(), 0, next.elements().length);
      }
      return next != null;
    }

    @Override
    public T next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      int start = in.position();
      T element = Objects.requireNonNull(serializer.read(in));
      number = Objects.requireNonNull(run).number();
      position = start == 0 ? 0 : position + length;
      length = in.position() - start;
      return element;
    }

    @Override
    public void remove() {
      if (length == 0) {
        throw new IllegalStateException("next() has not been called");
      }
      if (view.kept == null) {
        if (changes != expectedChanges) {
          throw new ConcurrentModificationException("The ListState has changed while it was read");
        }
        runs.cut(view.key, view.prefix, number, position, length);
        expectedChanges = ++changes;
      }
      length = 0;
    }
  }
}
