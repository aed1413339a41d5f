package dev.millrace.runtime.stream.state;

import dev.millrace.api.state.BroadcastState;
import dev.millrace.api.state.ListState;
import dev.millrace.api.state.ListStateDescriptor;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.OperatorStateStore;
import dev.millrace.api.state.State;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.UserCodeContext;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.serializer.Serializers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The list, union and broadcast states of one subtask: objects, written out at each snapshot. */
@SuppressWarnings("unchecked")
public final class OperatorStates implements OperatorStateStore {
  private final UserCodeContext context;
  private final SubtaskRecords records;
  private final Map<String, State> states = new HashMap<>();
  private final List<Runnable> writers = new ArrayList<>();

  public OperatorStates(UserCodeContext context) {
    this.context = context;
    this.records = new SubtaskRecords(context);
  }

  @Override
  public <T> ListState<T> getListState(ListStateDescriptor<T> descriptor) {
    return (ListState<T>)
        states.computeIfAbsent(
            "list/" + descriptor.getName(), name -> list(name, descriptor, false));
  }

  @Override
  public <T> ListState<T> getUnionListState(ListStateDescriptor<T> descriptor) {
    return (ListState<T>)
        states.computeIfAbsent(
            "union/" + descriptor.getName(), name -> list(name, descriptor, true));
  }

  @Override
  public <K, V> BroadcastState<K, V> getBroadcastState(MapStateDescriptor<K, V> descriptor) {
    return (BroadcastState<K, V>)
        states.computeIfAbsent(
            "broadcast/" + descriptor.getName(), name -> broadcast(name, descriptor));
  }

  public void beforeSnapshot() {
    writers.forEach(Runnable::run);
  }

  SubtaskRecords records() {
    return records;
  }

  private <T> ListState<T> list(String name, ListStateDescriptor<T> descriptor, boolean union) {
    Serializer<T> serializer = Serializers.of(descriptor.valueType());
    List<SubtaskRecords.Stored> stored = records.take(name);
    // As in Flink, lists are dealt anew only if the parallelism has changed.
    boolean rescaled = stored.size() != context.parallelism();
    long total = stored.stream().mapToLong(list -> list.records().size()).sum();
    List<T> own = new ArrayList<>();
    long position = 0;
    for (SubtaskRecords.Stored list : stored) {
      Serializer.Reader<T> reader =
          StateSchemas.reader(descriptor.getName(), serializer, list.schema());
      for (byte[] record : list.records()) {
        long owner = rescaled ? position++ * context.parallelism() / total : list.subtask();
        if (union || owner == context.subtask()) {
          own.add(reader.read(ByteReader.of(record)));
        }
      }
    }
    writers.add(
        () ->
            records.put(
                name,
                serializer.schema(),
                own.stream().map(value -> bytes(serializer, value)).toList()));
    return new HeldList<>(own);
  }

  private <K, V> BroadcastState<K, V> broadcast(String name, MapStateDescriptor<K, V> descriptor) {
    Serializer<Map<K, V>> serializer =
        Serializers.of(Types.MAP(descriptor.keyType(), descriptor.valueType()));
    List<SubtaskRecords.Stored> stored = records.take(name);
    Map<K, V> own = new HashMap<>();
    if (!stored.isEmpty()) {
      SubtaskRecords.Stored list = stored.get(context.subtask() % stored.size());
      Serializer.Reader<Map<K, V>> reader =
          StateSchemas.reader(descriptor.getName(), serializer, list.schema());
      own.putAll(Objects.requireNonNull(reader.read(ByteReader.of(list.records().get(0)))));
    }
    writers.add(() -> records.put(name, serializer.schema(), List.of(bytes(serializer, own))));
    return new HeldMap<>(own);
  }

  private static <T> byte[] bytes(Serializer<T> serializer, T value) {
    ByteWriter out = new ByteWriter();
    serializer.write(value, out);
    return out.toArray();
  }

  private record HeldList<T>(List<T> held) implements ListState<T> {
    @Override
    public Iterable<T> get() {
      return held;
    }

    @Override
    public void add(T value) {
      held.add(Objects.requireNonNull(value, "A ListState cannot hold null"));
    }

    @Override
    public void addAll(List<T> values) {
      List.copyOf(values).forEach(this::add);
    }

    @Override
    public void update(List<T> values) {
      List<T> next = List.copyOf(values);
      held.clear();
      held.addAll(next);
    }

    @Override
    public void clear() {
      held.clear();
    }
  }

  private record HeldMap<K, V>(Map<K, V> held) implements BroadcastState<K, V> {
    @Override
    public @Nullable V get(K key) {
      return held.get(key);
    }

    @Override
    public boolean contains(K key) {
      return held.containsKey(key);
    }

    @Override
    public void put(K key, V value) {
      held.put(key, value);
    }

    @Override
    public void putAll(Map<K, V> entries) {
      held.putAll(entries);
    }

    @Override
    public void remove(K key) {
      held.remove(key);
    }

    @Override
    public Iterator<Map.Entry<K, V>> iterator() {
      return held.entrySet().iterator();
    }

    @Override
    public Iterable<Map.Entry<K, V>> entries() {
      return held.entrySet();
    }

    @Override
    public Iterable<Map.Entry<K, V>> immutableEntries() {
      return Collections.unmodifiableMap(held).entrySet();
    }

    @Override
    public void clear() {
      held.clear();
    }
  }
}
