package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.snapshot.CapturedState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.StateFiles;
import dev.millrace.runtime.snapshot.TableKind;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.ValueCursor;
import dev.millrace.runtime.state.ValueTable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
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

/**
 * Compares each kind of table with plain maps through random writes, expiry, dropped slices,
 * checkpoints, spills, merges and rescales.
 */
class TableModelTest {
  private static final int SEEDS = Integer.getInteger("seeds", 18);

  @TestFactory
  Stream<DynamicTest> tablesBehaveLikePlainMaps() {
    return Stream.of(TableKind.VALUES, TableKind.MAPS, TableKind.SORTED_MAPS)
        .flatMap(
            kind ->
                IntStream.range(0, SEEDS)
                    .mapToObj(
                        seed ->
                            DynamicTest.dynamicTest(
                                kind + " " + seed, () -> new Trial(kind, seed).run())));
  }

  private record Written(Bytes value, long time) {}

  private record Place(long slice, Bytes key) {}

  private static final class Trial {
    private static final int OPEN_SLICES = 3;

    private final TableKind kind;
    private final Random random;
    private final long ttl;
    private final boolean sliced;
    private final int keyCount;
    private final int subkeyCount;
    private final int spillOneIn;
    private final Subtasks subtasks;
    private Map<Place, NavigableMap<Bytes, Written>> model = new HashMap<>();
    private final Deque<Bytes> batch = new ArrayDeque<>();
    private long firstSlice = -2;

    Trial(TableKind kind, int seed) {
      this.kind = kind;
      this.random = new Random(seed);
      this.keyCount = new int[] {2, 40, 1500}[seed % 3];
      this.subkeyCount = kind == TableKind.VALUES ? 1 : 3000 / keyCount + 1;
      this.ttl = seed / 3 % 3 == 1 ? 300 : 0;
      this.sliced = seed / 3 % 3 == 2;
      boolean tight = seed / 9 % 2 == 1;
      this.spillOneIn = tight ? 700 : 6000;
      this.subtasks = new Subtasks(random, tight ? 200_000 : 0);
    }

    void run() throws IOException, InterruptedException {
      try (subtasks) {
        for (int round = 0; round < 4; round++) {
          act(2500, round % 2 == 0 ? 0.1 : 0.6, true);
          List<CapturedState> captured = subtasks.capture();
          Map<Place, NavigableMap<Bytes, Written>> atCapture = new HashMap<>();
          model.forEach((place, map) -> atCapture.put(place, new TreeMap<>(map)));
          act(500, 0.4, false);
          compareAll();
          model = atCapture;
          List<StateFile> files = subtasks.write(captured);
          compareWithFiles(files);
          subtasks.restore(files);
          act(200, 0.3, false);
          compareAll();
        }
      }
    }

    private void act(int steps, double removalChance, boolean disturbed)
        throws IOException, InterruptedException {
      for (int step = 0; step < steps; step++) {
        subtasks.now += random.nextInt(8) == 0 ? 1 : 0;
        long slice = sliced ? firstSlice + random.nextInt(OPEN_SLICES) : 0;
        Place place = new Place(slice, nextKey(slice));
        Key key = Key.of(place.key.array());
        OperatorState state = subtasks.ownerOf(key);
        int choice = random.nextInt(1000);
        if (choice < 12 && disturbed) {
          subtasks.disturb();
        } else if (choice < 13 && disturbed && sliced) {
          dropSlice();
        } else if (choice < 15 && table(state, slice) instanceof MapTable maps) {
          maps.removeAll(key);
          model.remove(place);
        } else if (choice > 980 && table(state, slice) instanceof MapTable maps) {
          addNew(maps, key, entries(place));
        } else if (choice < (keyCount > 1000 ? 300 : 40)
            && table(state, slice) instanceof MapTable maps) {
          scanKey(state, maps, key, entries(place), removalChance / 8);
        } else {
          seekAndChange(state, table(state, slice), key, entries(place), removalChance);
        }
      }
    }

    /** Keys come in batches, of which the tables are told beforehand or not. */
    private Bytes nextKey(long slice) {
      if (batch.isEmpty()) {
        Keys keys = new Keys();
        ByteWriter out = keys.reset();
        for (int left = 1 + random.nextInt(30); left > 0; left--) {
          batch.add(name(random.nextInt(keyCount)));
          out.write(batch.getLast().array());
          keys.endKey();
        }
        if (random.nextBoolean()) {
          table(subtasks.ownerOf(keys.get(0)), slice).prefetch(keys);
        }
      }
      return batch.remove();
    }

    /** The slice may be used again afterwards, and must then be empty. */
    private void dropSlice() {
      long dropped = firstSlice;
      subtasks.states.forEach(state -> slices(state).dropThrough(dropped));
      model.keySet().removeIf(place -> place.slice <= dropped);
      firstSlice += random.nextInt(2);
    }

    private void addNew(MapTable table, Key key, Map<Bytes, Written> expected) {
      Bytes name = Bytes.of("new " + random.nextLong());
      ByteWriter both = new ByteWriter();
      both.write(name.array());
      table.addNew(key, both, both);
      expected.put(name, new Written(name, subtasks.now));
      assertThat(table.mayHaveAny()).isTrue();
    }

    private void seekAndChange(
        OperatorState state,
        ValueCursor table,
        Key key,
        Map<Bytes, Written> expected,
        double removalChance)
        throws IOException {
      Bytes subkey = name(random.nextInt(subkeyCount));
      expected.computeIfPresent(subkey, (same, written) -> isExpired(written) ? null : written);
      boolean found =
          table instanceof MapTable maps
              ? maps.seek(key, subkey.array(), 0, subkey.length())
              : ((ValueTable) table).seek(key);
      assertThat(found).isEqualTo(expected.containsKey(subkey));
      if (ttl == 0 && table instanceof MapTable maps && random.nextInt(20) == 0) {
        assertThat(maps.size(key)).isEqualTo(expected.size());
      }
      do {
        change(state, table, expected, subkey, removalChance);
      } while (random.nextInt(4) == 0);
    }

    private void change(
        OperatorState state,
        ValueCursor table,
        Map<Bytes, Written> expected,
        Bytes subkey,
        double removalChance)
        throws IOException {
      subtasks.maybeSpill(state, spillOneIn);
      Written old = expected.get(subkey);
      Bytes before = old == null ? Bytes.EMPTY : old.value();
      assertThat(rest(table.value())).isEqualTo(before);
      if (random.nextDouble() < removalChance) {
        Runnable removal = random.nextBoolean() ? table::remove : table::discard;
        removal.run();
        expected.remove(subkey);
        return;
      }
      int length = random.nextInt(random.nextInt(60) == 0 ? 9000 : 40);
      byte[] value =
          Arrays.copyOf(before.toArray(), random.nextBoolean() ? length : before.length());
      table.edit(value.length);
      assertThat(rest(table.value())).isEqualTo(Bytes.of(value));
      byte[] target = table.valueArray();
      int offset = table.valueOffset();
      subtasks.maybeSpill(state, spillOneIn);
      random.nextBytes(value);
      System.arraycopy(value, 0, target, offset, value.length);
      expected.put(subkey, new Written(Bytes.of(value), subtasks.now));
    }

    private void scanKey(
        OperatorState state,
        MapTable maps,
        Key key,
        NavigableMap<Bytes, Written> expected,
        double removals)
        throws IOException {
      expected.values().removeIf(this::isExpired);
      maps.scan(key);
      NavigableMap<Bytes, Written> range =
          kind == TableKind.SORTED_MAPS ? scanSorted((SortedTable) maps, key, expected) : expected;
      NavigableMap<Bytes, Written> left = new TreeMap<>(range);
      // Taking from the front and stopping early is how a queue is used.
      int taken = random.nextInt(3) == 0 ? random.nextInt(40) : -1;
      for (; !left.isEmpty() && taken != 0; taken--) {
        assertThat(maps.next()).isTrue();
        Bytes subkey = rest(maps.subkey());
        if (kind == TableKind.SORTED_MAPS) {
          assertThat(subkey).isEqualTo(left.firstKey());
        }
        assertThat(rest(maps.value()))
            .isEqualTo(Objects.requireNonNull(left.remove(subkey)).value());
        if (taken > 0 || random.nextInt(8) == 0) {
          change(state, maps, expected, subkey, taken > 0 ? 1 : removals);
        }
      }
      if (left.isEmpty()) {
        assertThat(maps.next()).isFalse();
      }
      if (ttl == 0) {
        assertThat(maps.size(key)).isEqualTo(expected.size());
      } else {
        assertThat(maps.size(key)).isGreaterThanOrEqualTo(expected.size());
      }
    }

    private NavigableMap<Bytes, Written> scanSorted(
        SortedTable table, Key key, NavigableMap<Bytes, Written> all) {
      Bytes bound = name(random.nextInt(subkeyCount));
      ByteWriter from = new ByteWriter();
      from.write(bound.array());
      return switch (random.nextInt(4)) {
        case 0 -> {
          table.scanFrom(key, from);
          yield all.tailMap(bound, true);
        }
        case 1 -> {
          table.scanBackwardFrom(key, from);
          yield all.headMap(bound, true).descendingMap();
        }
        case 2 -> {
          table.scanBackward(key);
          yield all.descendingMap();
        }
        default -> all;
      };
    }

    /** Also changes entries as it goes, which must not make the scan skip or repeat any. */
    private void compareAll() throws IOException {
      Map<Place, List<Bytes>> expected = subkeys();
      Map<Place, List<Bytes>> seen = new HashMap<>();
      for (OperatorState state : subtasks.states) {
        if (!sliced) {
          scanAll(state, 0, seen);
          continue;
        }
        Slices<? extends ValueCursor> slices = slices(state);
        for (long at = slices.ceiling(Long.MIN_VALUE);
            at != Slices.NONE;
            at = slices.ceiling(at + 1)) {
          scanAll(state, at, seen);
        }
      }
      if (kind == TableKind.MAPS) {
        seen.values().forEach(subkeys -> subkeys.sort(null));
      }
      assertThat(seen).isEqualTo(expected);
      if (ttl == 0) {
        assertThat(subtasks.entries())
            .isEqualTo(model.values().stream().mapToLong(Map::size).sum());
      }
    }

    private void scanAll(OperatorState state, long slice, Map<Place, List<Bytes>> seen)
        throws IOException {
      if (table(state, slice) instanceof MapTable maps) {
        Place last = null;
        for (maps.scanAll(); maps.next(); ) {
          Place place = new Place(slice, rest(maps.key().into(new ByteReader())));
          assertThat(seen.containsKey(place)).isEqualTo(place.equals(last));
          visit(state, maps, place, rest(maps.subkey()), seen);
          last = place;
        }
      } else if (table(state, slice) instanceof ValueTable values) {
        boolean empty = values.isEmpty();
        int before = seen.size();
        for (values.scan(); values.next(); ) {
          visit(
              state,
              values,
              new Place(slice, rest(values.key().into(new ByteReader()))),
              name(0),
              seen);
        }
        assertThat(ttl > 0 || empty == (seen.size() == before)).isTrue();
      }
    }

    private void visit(
        OperatorState state,
        ValueCursor table,
        Place place,
        Bytes subkey,
        Map<Place, List<Bytes>> seen)
        throws IOException {
      seen.computeIfAbsent(place, absent -> new ArrayList<>()).add(subkey);
      assertThat(rest(table.value()))
          .isEqualTo(Objects.requireNonNull(entries(place).get(subkey)).value());
      if (random.nextInt(4) == 0) {
        change(state, table, entries(place), subkey, 0.3);
      }
    }

    private void compareWithFiles(List<StateFile> files) throws IOException {
      Map<Place, List<Bytes>> seen = new HashMap<>();
      StateFiles.forEach(
          subtasks.storage,
          files,
          entry -> {
            if (ttl == 0 || subtasks.now - entry.stamp() < ttl) {
              Place place =
                  new Place(Objects.requireNonNullElse(entry.table().slice(), 0L), entry.key());
              seen.computeIfAbsent(place, absent -> new ArrayList<>()).add(entry.subkey());
              assertThat(entry.value())
                  .isEqualTo(Objects.requireNonNull(entries(place).get(entry.subkey())).value());
            }
          });
      assertThat(seen).isEqualTo(subkeys());
    }

    private Map<Place, List<Bytes>> subkeys() {
      model.values().forEach(map -> map.values().removeIf(this::isExpired));
      Map<Place, List<Bytes>> subkeys = new HashMap<>();
      model.forEach((place, map) -> subkeys.put(place, List.copyOf(map.keySet())));
      subkeys.values().removeIf(List::isEmpty);
      return subkeys;
    }

    private ValueCursor table(OperatorState state, long slice) {
      if (sliced) {
        return slices(state).getOrCreate(slice);
      }
      return switch (kind) {
        case VALUES -> state.values("table", ttl);
        case MAPS -> state.maps("table", ttl);
        default -> state.sortedMaps("table", ttl);
      };
    }

    private Slices<? extends ValueCursor> slices(OperatorState state) {
      return switch (kind) {
        case VALUES -> state.valueSlices("slices");
        case MAPS -> state.mapSlices("slices");
        default -> state.sortedSlices("slices");
      };
    }

    private NavigableMap<Bytes, Written> entries(Place place) {
      return model.computeIfAbsent(place, absent -> new TreeMap<>());
    }

    private boolean isExpired(Written written) {
      return ttl > 0 && subtasks.now - written.time() >= ttl;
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
