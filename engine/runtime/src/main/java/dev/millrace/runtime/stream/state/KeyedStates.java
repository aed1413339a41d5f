package dev.millrace.runtime.stream.state;

import dev.millrace.api.RefusedException;
import dev.millrace.api.functions.AggregateFunction;
import dev.millrace.api.functions.ReduceFunction;
import dev.millrace.api.state.AggregatingState;
import dev.millrace.api.state.AggregatingStateDescriptor;
import dev.millrace.api.state.KeyedStateStore;
import dev.millrace.api.state.ListState;
import dev.millrace.api.state.ListStateDescriptor;
import dev.millrace.api.state.MapState;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.ReducingState;
import dev.millrace.api.state.ReducingStateDescriptor;
import dev.millrace.api.state.State;
import dev.millrace.api.state.StateDescriptor;
import dev.millrace.api.state.StateTtlConfig;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.stream.serializer.Schema;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.serializer.Serializers;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The keyed states of one operator, in its state store. Each state's schema is stored with it, and
 * its entries are rewritten when a later program declares it with another.
 */
@SuppressWarnings("unchecked")
public final class KeyedStates implements KeyedStateStore {
  private record Registered(
      Class<?> kind, State state, StoredValues<?> values, Entries<?> entries) {}

  private final StateStore store;
  private final SubtaskRecords records;
  private final Scope scope;
  private final boolean windowed;
  private final Supplier<Bytes> namespace;
  private final Map<String, Registered> states = new HashMap<>();

  /** The states of a windowed store also stand for the scope's namespace. */
  public KeyedStates(StateStore store, OperatorStates unkeyed, Scope scope, boolean windowed) {
    this.store = store;
    this.records = unkeyed.records();
    this.scope = scope;
    this.windowed = windowed;
    this.namespace = windowed ? scope::namespace : () -> Bytes.EMPTY;
  }

  @Override
  public <T> ValueState<T> getState(ValueStateDescriptor<T> descriptor) {
    return get(descriptor);
  }

  @Override
  public <T> ListState<T> getListState(ListStateDescriptor<T> descriptor) {
    return get(descriptor);
  }

  @Override
  public <K, V> MapState<K, V> getMapState(MapStateDescriptor<K, V> descriptor) {
    return get(descriptor);
  }

  @Override
  public <T> ReducingState<T> getReducingState(ReducingStateDescriptor<T> descriptor) {
    return get(descriptor);
  }

  @Override
  public <I, A, O> AggregatingState<I, O> getAggregatingState(
      AggregatingStateDescriptor<I, A, O> descriptor) {
    return get(descriptor);
  }

  /** The state of any kind. List, reducing and aggregating states are {@link Mergeable}. */
  public <S extends State, T> S get(StateDescriptor<S, T> descriptor) {
    return (S) registered(descriptor).state;
  }

  /** Declares a state of one value whose entries lie where the caller wants them. */
  public void declare(StateDescriptor<?, ?> descriptor, Locator locator) {
    states.put(descriptor.getName(), register(descriptor, () -> locator));
  }

  /** The keys that have an entry in a state. */
  public List<Key> keysOf(StateDescriptor<?, ?> descriptor) {
    Set<Bytes> keys = new LinkedHashSet<>();
    registered(descriptor).values.forEachEntry(key -> keys.add(Bytes.of(key.copy().array())));
    return keys.stream().map(key -> Key.of(key.array())).toList();
  }

  public void beforeSnapshot() {
    states.values().forEach(state -> state.entries.flush());
  }

  private Registered registered(StateDescriptor<?, ?> descriptor) {
    Registered state = states.get(descriptor.getName());
    if (state == null) {
      state = register(descriptor, () -> locator(descriptor));
      states.put(descriptor.getName(), state);
    } else if (state.kind != descriptor.getClass()) {
      throw new RefusedException(
          "Two states of different kinds are named '" + descriptor.getName() + "'. Rename one.");
    }
    return state;
  }

  private String storedName(StateDescriptor<?, ?> descriptor) {
    return (windowed ? "window/" : "keyed/") + descriptor.getName();
  }

  private Locator locator(StateDescriptor<?, ?> descriptor) {
    String name = storedName(descriptor);
    StateTtlConfig ttl = descriptor.getTtlConfig();
    long millis = ttl.isEnabled() ? ttl.getTimeToLive().toMillis() : StateStore.FOREVER;
    if (descriptor instanceof ListStateDescriptor<?>
        || descriptor instanceof MapStateDescriptor<?, ?>) {
      return new Locator.InMaps(store.sortedMaps(name, millis));
    }
    return windowed
        ? new Locator.InMaps(store.maps(name, millis))
        : new Locator.InValues(store.values(name, millis));
  }

  private <T> Registered register(StateDescriptor<?, T> descriptor, Supplier<Locator> locator) {
    String name = storedName(descriptor);
    Serializer<T> values = Serializers.of(descriptor.valueType());
    StateTtlConfig ttl = descriptor.getTtlConfig();
    boolean isList = descriptor instanceof ListStateDescriptor<?>;
    Serializer<?> mapKeys =
        descriptor instanceof MapStateDescriptor<?, ?> map
            ? Serializers.forKey(map.keyType())
            : null;
    String layout = isList ? "list" : mapKeys != null ? "map" : "value";
    Schema stored = restoredSchema(name, descriptor.getName(), layout);

    boolean refreshOnRead = ttl.getUpdateType() == StateTtlConfig.UpdateType.OnReadAndWrite;
    StoredValues<T> inStore = new StoredValues<>(locator.get(), values, scope, refreshOnRead);
    // With a time to live, writing a value back would count as an update.
    boolean held = !isList && !values.isImmutable() && !ttl.isEnabled();
    Entries<T> entries = held ? new HeldValues<>(inStore, scope) : inStore;
    List<Schema> parts =
        mapKeys == null ? List.of(values.schema()) : List.of(values.schema(), mapKeys.schema());
    if (stored != null && mapKeys != null) {
      StateSchemas.requireSameKeys(descriptor.getName(), mapKeys, stored.children().get(1));
    }
    if (stored != null && !stored.children().get(0).equals(values.schema())) {
      inStore.migrate(StateSchemas.reader(descriptor.getName(), values, stored.children().get(0)));
    }
    records.put(name, new Schema(layout, List.of(), parts), List.of());
    return new Registered(
        descriptor.getClass(), view(descriptor, entries, mapKeys), inStore, entries);
  }

  private <T> State view(
      StateDescriptor<?, T> descriptor, Entries<T> entries, @Nullable Serializer<?> mapKeys) {
    if (descriptor instanceof ListStateDescriptor<?>) {
      return new KeyedList<>(entries, scope, namespace);
    } else if (mapKeys != null) {
      return new KeyedMap<>(entries, mapKeys, scope, namespace);
    }
    SingleValue<T> value = new SingleValue<>(entries, scope, namespace);
    if (descriptor instanceof ReducingStateDescriptor<?> reducing) {
      return new SingleValue.Reducing<>(value, (ReduceFunction<T>) reducing.getReduceFunction());
    } else if (descriptor instanceof AggregatingStateDescriptor<?, ?, ?> aggregating) {
      return new SingleValue.Aggregating<>(
          value, (AggregateFunction<?, T, ?>) aggregating.getAggregateFunction());
    }
    return value;
  }

  private @Nullable Schema restoredSchema(String name, String shown, String layout) {
    Set<Schema> schemas =
        records.take(name).stream().map(SubtaskRecords.Stored::schema).collect(Collectors.toSet());
    if (schemas.size() > 1) {
      throw StateSchemas.refuse(
          shown,
          "only some subtasks asked for it after its type changed, as it is not asked for in open()");
    }
    Schema stored = schemas.stream().findFirst().orElse(null);
    if (stored != null && !stored.kind().equals(layout)) {
      throw StateSchemas.refuse(shown, "it was a " + stored.kind() + " and is now a " + layout);
    }
    return stored;
  }
}
