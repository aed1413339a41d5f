package dev.millrace.runtime.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.store.OperatorState;
import dev.millrace.runtime.store.TableKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares each kind of table with plain maps through random writes, expiry and rescales. */
class TableModelTest {
  @TestFactory
  Stream<DynamicTest> tablesBehaveLikePlainMaps() {
    return Stream.of(TableKind.VALUES, TableKind.MAPS, TableKind.SORTED_MAPS)
        .flatMap(
            kind ->
                IntStream.range(0, 12)
                    .mapToObj(
                        seed ->
                            DynamicTest.dynamicTest(
                                kind + " " + seed, new Trial(kind, seed)::run)));
  }

  private record Written(Bytes value, long time) {}

  private static final class Trial {
    private final TableKind kind;
    private final Random random;
    private final long ttl;
    private final int keyCount;
    private final int subkeyCount;
    private final List<OperatorState> subtasks = new ArrayList<>();
    private Map<Bytes, Map<Bytes, Written>> model = new HashMap<>();
    private int keyGroups = 16;
    private long now;

    Trial(TableKind kind, int seed) {
      this.kind = kind;
      this.random = new Random(seed);
      this.ttl = seed % 2 == 0 ? 0 : 300;
      this.keyCount = new int[] {2, 40, 1500}[seed % 3];
      this.subkeyCount = kind == TableKind.VALUES ? 1 : 3000 / keyCount + 1;
      subtasks.add(new OperatorState(keyGroups, () -> now));
    }

    void run() throws IOException {
      for (int round = 0; round < 4; round++) {
        act(2500, round % 2 == 0 ? 0.1 : 0.6);
        List<CapturedState> captured = subtasks.stream().map(StateFiles::capture).toList();
        Map<Bytes, Map<Bytes, Written>> atCapture = new HashMap<>();
        model.forEach((key, map) -> entries(atCapture, key).putAll(map));
        act(1000, 0.4);
        compareAll();
        model = atCapture;
        rescale(captured);
        compareAll();
      }
    }

    private void rescale(List<CapturedState> captured) throws IOException {
      Storage storage = new MemoryStorage();
      List<StateFile> files = new ArrayList<>();
      for (CapturedState state : captured) {
        files.add(state.write(storage, "file" + files.size()));
        StateFiles.verify(storage, files.get(files.size() - 1));
      }
      subtasks.clear();
      keyGroups = random.nextInt(4) == 0 ? 4 + random.nextInt(30) : keyGroups;
      int parallelism = 1 + random.nextInt(3);
      for (int i = 0; i < parallelism; i++) {
        OperatorState state = new OperatorState(keyGroups, () -> now);
        StateFiles.restore(state, storage, files, KeyGroupRange.of(i, parallelism, keyGroups), "");
        subtasks.add(state);
      }
    }

    private void act(int steps, double removalChance) {
      for (int step = 0; step < steps; step++) {
        now += random.nextInt(8) == 0 ? 1 : 0;
        Bytes name = name(random.nextInt(keyCount));
        Key key = Key.of(name.array());
        int group = KeyGroupRange.keyGroup(key.hash(), keyGroups);
        OperatorState state = subtasks.get(KeyGroupRange.owner(group, subtasks.size(), keyGroups));
        Map<Bytes, Written> expected = entries(model, name);
        int choice = random.nextInt(1000);
        if (choice < 5) {
          state.expire();
        } else if (choice < 7 && table(state) instanceof MapTable maps) {
          maps.removeAll(key);
          expected.clear();
        } else if (choice < 30 && table(state) instanceof MapTable maps) {
          scanKey(maps, key, expected, removalChance / 8);
        } else {
          seekAndChange(table(state), key, expected, removalChance);
        }
      }
    }

    private void seekAndChange(
        ValueCursor table, Key key, Map<Bytes, Written> expected, double removalChance) {
      Bytes subkey = name(random.nextInt(subkeyCount));
      expected.computeIfPresent(subkey, (same, written) -> isExpired(written) ? null : written);
      boolean found =
          table instanceof MapTable maps
              ? maps.seek(key, subkey.array(), 0, subkey.length())
              : ((ValueTable) table).seek(key);
      assertThat(found).isEqualTo(expected.containsKey(subkey));
      do {
        change(table, expected, subkey, removalChance);
      } while (random.nextInt(4) == 0);
    }

    private void change(
        ValueCursor table, Map<Bytes, Written> expected, Bytes subkey, double removalChance) {
      Written old = expected.get(subkey);
      Bytes before = old == null ? Bytes.EMPTY : old.value();
      assertThat(rest(table.value())).isEqualTo(before);
      if (random.nextDouble() < removalChance) {
        table.remove();
        expected.remove(subkey);
        return;
      }
      int length = random.nextInt(random.nextInt(60) == 0 ? 9000 : 40);
      byte[] value =
          Arrays.copyOf(before.toArray(), random.nextBoolean() ? length : before.length());
      table.edit(value.length);
      assertThat(rest(table.value())).isEqualTo(Bytes.of(value));
      random.nextBytes(value);
      System.arraycopy(value, 0, table.valueArray(), table.valueOffset(), value.length);
      expected.put(subkey, new Written(Bytes.of(value), now));
    }

    private void scanKey(MapTable maps, Key key, Map<Bytes, Written> expected, double removals) {
      expected.values().removeIf(this::isExpired);
      Map<Bytes, Written> order = expected;
      maps.scan(key);
      if (maps instanceof SortedTable sorted
          && expected instanceof NavigableMap<Bytes, Written> tree) {
        Bytes bound = name(random.nextInt(subkeyCount));
        ByteWriter from = new ByteWriter();
        from.write(bound.array());
        switch (random.nextInt(4)) {
          case 0 -> {
            sorted.scanFrom(key, from);
            order = tree.tailMap(bound, true);
          }
          case 1 -> {
            sorted.scanBackwardFrom(key, from);
            order = tree.headMap(bound, true).descendingMap();
          }
          case 2 -> {
            sorted.scanBackward(key);
            order = tree.descendingMap();
          }
          default -> {}
        }
      }
      for (Bytes subkey : List.copyOf(order.keySet())) {
        assertThat(maps.next()).isTrue();
        assertThat(rest(maps.subkey())).isEqualTo(subkey);
        if (random.nextInt(4) == 0) {
          change(maps, expected, subkey, removals);
        }
      }
      assertThat(maps.next()).isFalse();
      if (ttl == 0) {
        assertThat(maps.size(key)).isEqualTo(expected.size());
      }
    }

    /** Also changes entries as it goes, which must not make the scan skip or repeat any. */
    private void compareAll() {
      model.values().forEach(map -> map.values().removeIf(this::isExpired));
      Map<Bytes, List<Bytes>> expected = new HashMap<>();
      model.forEach((key, map) -> expected.put(key, List.copyOf(map.keySet())));
      expected.values().removeIf(List::isEmpty);
      Map<Bytes, List<Bytes>> seen = new HashMap<>();
      for (OperatorState state : subtasks) {
        if (table(state) instanceof MapTable maps) {
          for (maps.scanAll(); maps.next(); ) {
            visit(maps, maps.key(), rest(maps.subkey()), seen);
          }
        } else if (table(state) instanceof ValueTable values) {
          for (values.scan(); values.next(); ) {
            visit(values, values.key(), name(0), seen);
          }
        }
      }
      assertThat(seen).isEqualTo(expected);
      assertThat(subtasks.stream().mapToLong(OperatorState::entries).sum())
          .isEqualTo(model.values().stream().mapToLong(Map::size).sum());
    }

    private void visit(ValueCursor table, Key key, Bytes subkey, Map<Bytes, List<Bytes>> seen) {
      Bytes name = rest(key.into(new ByteReader()));
      seen.computeIfAbsent(name, absent -> new ArrayList<>()).add(subkey);
      Written written = Objects.requireNonNull(entries(model, name).get(subkey));
      assertThat(rest(table.value())).isEqualTo(written.value());
      if (random.nextInt(4) == 0) {
        change(table, entries(model, name), subkey, 0.3);
      }
    }

    private ValueCursor table(OperatorState state) {
      return switch (kind) {
        case VALUES -> state.values("table", ttl);
        case MAPS -> state.maps("table", ttl);
        default -> state.sortedMaps("table", ttl);
      };
    }

    private Map<Bytes, Written> entries(Map<Bytes, Map<Bytes, Written>> all, Bytes key) {
      return all.computeIfAbsent(
          key, absent -> kind == TableKind.MAPS ? new LinkedHashMap<>() : new TreeMap<>());
    }

    private boolean isExpired(Written written) {
      return ttl > 0 && now - written.time() >= ttl;
    }

    /** One name is empty, and some are too long for a narrow record. */
    private static Bytes name(int number) {
      return Bytes.of(
          number == 0 ? "" : (number + "é").repeat(number % 37 == 36 ? 300 : 1 + number % 3));
    }

    private static Bytes rest(ByteReader in) {
      return Bytes.of(new Bytes(in.array(), in.position(), in.remaining()).toArray());
    }
  }
}
