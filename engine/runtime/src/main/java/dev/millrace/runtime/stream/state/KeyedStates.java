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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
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
      Class<?> kind, State state, Consumer<Consumer<Key>> keys, Runnable flush) {}

  private final StateStore store;
  private final SubtaskRecords records;
  private final Scope scope;
  private final boolean windowed;
  private final Supplier<Bytes> namespace;
  private final Map<String, Registered> states = new HashMap<>();
  private final Set<String> internal = new HashSet<>();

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

  /** For the engine's own values, each change of which is followed by an update. */
  public <T> ValueState<T> getInternal(ValueStateDescriptor<T> descriptor) {
    internal.add(descriptor.getName());
    return get(descriptor);
  }

  /** Declares a state whose single values, or whose lists' tails, lie where the caller wants. */
  public void declare(StateDescriptor<?, ?> descriptor, Locator locator) {
    states.put(descriptor.getName(), register(descriptor, () -> locator));
  }

  /** The keys that have an entry in a state. */
  public List<Key> keysOf(StateDescriptor<?, ?> descriptor) {
    Set<Bytes> keys = new LinkedHashSet<>();
    registered(descriptor).keys.accept(key -> keys.add(Bytes.of(key.copy().array())));
    return keys.stream().map(key -> Key.of(key.array())).toList();
  }

  public void beforeSnapshot() {
    states.values().forEach(state -> state.flush.run());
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
    if (descriptor instanceof MapStateDescriptor<?, ?>) {
      return new Locator.InValues(store.values(StoredMembers.BUNDLES + name, StateStore.FOREVER));
    }
    return descriptor instanceof ListStateDescriptor<?>
        ? byNamespace(StoredMembers.BUNDLES + name, StateStore.FOREVER)
        : byNamespace(name, timeToLive(descriptor));
  }

  private Locator byNamespace(String table, long ttlMillis) {
    return windowed
        ? new Locator.InMaps(store.maps(table, ttlMillis))
        : new Locator.InValues(store.values(table, ttlMillis));
  }

  private static long timeToLive(StateDescriptor<?, ?> descriptor) {
    StateTtlConfig ttl = descriptor.getTtlConfig();
    return ttl.isEnabled() ? ttl.getTimeToLive().toMillis() : StateStore.FOREVER;
  }

  private static boolean refreshesOnRead(StateDescriptor<?, ?> descriptor) {
    StateTtlConfig ttl = descriptor.getTtlConfig();
    return ttl.isEnabled() && ttl.getUpdateType() == StateTtlConfig.UpdateType.OnReadAndWrite;
  }

  private <T> Registered register(StateDescriptor<?, T> descriptor, Supplier<Locator> locator) {
    String name = storedName(descriptor);
    Declaration<T> declared = Declaration.of(descriptor, true);
    Schema stored = restoredSchema(name, descriptor.getName());
    Serializer.Reader<T> changed = stored == null ? null : StateSchemas.migration(declared, stored);
    Registered state =
        descriptor instanceof ListStateDescriptor<?>
            ? list(descriptor, declared.values(), locator.get(), changed)
            : entries(descriptor, declared, locator.get(), changed);
    records.put(name, declared.schema(), List.of());
    return state;
  }

  private <T> Registered list(
      StateDescriptor<?, T> descriptor,
      Serializer<T> values,
      Locator tails,
      Serializer.@Nullable Reader<T> changed) {
    boolean expiring = descriptor.getTtlConfig().isEnabled();
    ListRuns runs =
        new ListRuns(
            store.sortedMaps(storedName(descriptor), timeToLive(descriptor)),
            new Bundles(tails, scope),
            expiring,
            refreshesOnRead(descriptor));
    if (expiring) {
      runs.closeTails();
    }
    if (changed != null) {
      runs.migrate(changed, values);
    }
    return new Registered(
        descriptor.getClass(),
        new KeyedList<>(runs, values, scope, namespace),
        runs::forEachKey,
        () -> {});
  }

  private <T> Registered entries(
      StateDescriptor<?, T> descriptor,
      Declaration<T> declared,
      Locator locator,
      Serializer.@Nullable Reader<T> changed) {
    Slots slots = declared.mapKeys() == null ? locator : maps(descriptor, locator);
    StoredValues<T> inStore =
        new StoredValues<>(slots, declared.values(), scope, refreshesOnRead(descriptor));
    if (changed != null) {
      inStore.migrate(changed);
    }
    // With a time to live, writing a value back would count as an update.
    boolean held = !declared.values().isImmutable() && !descriptor.getTtlConfig().isEnabled();
    Entries<T> entries =
        held ? new HeldValues<>(inStore, scope, smallValuesOf(descriptor)) : inStore;
    return new Registered(
        descriptor.getClass(),
        view(descriptor, entries, declared.mapKeys()),
        inStore::forEachEntry,
        entries::flush);
  }

  private HeldValues.Small smallValuesOf(StateDescriptor<?, ?> descriptor) {
    if (internal.contains(descriptor.getName())) {
      return HeldValues.Small.NOT_HELD;
    }
    return windowed ? HeldValues.Small.STORED_AT_ONCE : HeldValues.Small.STORED_LATE;
  }

  private Slots maps(StateDescriptor<?, ?> descriptor, Locator bundles) {
    Locator large =
        new Locator.InMaps(store.sortedMaps(storedName(descriptor), timeToLive(descriptor)));
    BundledMaps maps = new BundledMaps(new Bundles(bundles, scope), large);
    if (descriptor.getTtlConfig().isEnabled()) {
      maps.unbundleAll();
      return large;
    }
    return maps;
  }

  private <T> State view(
      StateDescriptor<?, T> descriptor, Entries<T> entries, @Nullable Serializer<?> mapKeys) {
    if (mapKeys != null) {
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

  private @Nullable Schema restoredSchema(String name, String shown) {
    Set<Schema> schemas =
        records.take(name).stream().map(SubtaskRecords.Stored::schema).collect(Collectors.toSet());
    if (schemas.size() > 1) {
      throw StateSchemas.refuse(
          shown,
          "only some subtasks asked for it after its type changed, as it is not asked for in open()");
    }
    return schemas.stream().findFirst().orElse(null);
  }
}
