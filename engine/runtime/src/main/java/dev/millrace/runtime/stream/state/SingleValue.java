package dev.millrace.runtime.stream.state;

import dev.millrace.api.functions.AggregateFunction;
import dev.millrace.api.functions.ReduceFunction;
import dev.millrace.api.state.AggregatingState;
import dev.millrace.api.state.ReducingState;
import dev.millrace.api.state.ValueState;
import dev.millrace.runtime.bytes.Bytes;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A state of one value, and the kinds that fold what is added into one. */
final class SingleValue<T> implements ValueState<T> {
  private final Entries<T> entries;
  private final Scope scope;
  private final Supplier<Bytes> namespace;

  SingleValue(Entries<T> entries, Scope scope, Supplier<Bytes> namespace) {
    this.entries = entries;
    this.scope = scope;
    this.namespace = namespace;
  }

  @Override
  public @Nullable T value() {
    return entries.get(scope.key(), namespace.get());
  }

  @Override
  public void update(@Nullable T value) {
    if (value == null) {
      clear();
    } else {
      entries.put(scope.key(), namespace.get(), value);
    }
  }

  @Override
  public void clear() {
    entries.remove(scope.key(), namespace.get());
  }

  private boolean isEmpty() {
    return !entries.contains(scope.key(), namespace.get());
  }

  private void combine(T added, ReduceFunction<T> function) throws Exception {
    T before = value();
    update(before == null ? added : function.reduce(before, added));
  }

  private void absorb(Bytes other, ReduceFunction<T> function) throws Exception {
    T taken = entries.get(scope.key(), other);
    if (taken != null) {
      entries.remove(scope.key(), other);
      combine(taken, function);
    }
  }

  record Reducing<T>(SingleValue<T> held, ReduceFunction<T> function)
      implements ReducingState<T>, Mergeable {
    @Override
    public @Nullable T get() {
      return held.value();
    }

    @Override
    public void add(T value) throws Exception {
      held.combine(value, function);
    }

    @Override
    public boolean isEmpty() {
      return held.isEmpty();
    }

    @Override
    public void absorb(Bytes namespace) throws Exception {
      held.absorb(namespace, function);
    }

    @Override
    public void clear() {
      held.clear();
    }
  }

  record Aggregating<I, A, O>(SingleValue<A> held, AggregateFunction<I, A, O> function)
      implements AggregatingState<I, O>, Mergeable {
    @Override
    public @Nullable O get() {
      A accumulator = held.value();
      return accumulator == null ? null : function.getResult(accumulator);
    }

    @Override
    public void add(I value) {
      A accumulator = held.value();
      held.update(
          function.add(value, accumulator == null ? function.createAccumulator() : accumulator));
    }

    @Override
    public boolean isEmpty() {
      return held.isEmpty();
    }

    @Override
    public void absorb(Bytes namespace) throws Exception {
      held.absorb(namespace, function::merge);
    }

    @Override
    public void clear() {
      held.clear();
    }
  }
}
