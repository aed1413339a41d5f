package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.runtime.state.ValueTable;
import org.junit.jupiter.api.Test;

class MemoryUseTest {
  private static final int KEYS = 100_000;

  private final ByteWriter bytes = new ByteWriter();
  private long now;
  private final OperatorState state = new OperatorState(128, () -> now);

  private Key key(long number) {
    bytes.reset().writeLong(number);
    return new Key().point(bytes);
  }

  private void fill(ValueTable table, int valueLength) {
    for (int key = 0; key < KEYS; key++) {
      table.seek(key(key));
      table.edit(valueLength);
    }
  }

  @Test
  void anEntryCostsLittleMoreThanItsBytes() {
    fill(state.values("values", 0), 16);
    assertThat(state.sizeInBytes() / KEYS).isLessThan(8 + 16 + 28);
  }

  @Test
  void smallSlicesAreSmall() {
    for (int slice = 0; slice < 1000; slice++) {
      ValueTable table = state.valueSlices("slices").getOrCreate(slice);
      table.seek(key(slice));
      table.edit(8);
    }
    assertThat(state.sizeInBytes() / 1000).isLessThan(256);
  }

  @Test
  void scatteredRemovalsGiveMemoryBack() {
    ValueTable table = state.values("values", 0);
    fill(table, 64);
    long full = state.sizeInBytes();
    for (int key = 0; key < KEYS; key++) {
      if (table.seek(key(key)) && key % 20 != 0) {
        table.remove();
      }
    }
    assertThat(state.entries()).isEqualTo(KEYS / 20);
    assertThat(state.sizeInBytes()).isLessThan(full / 7);
  }

  @Test
  void growingValuesLeaveNoTrail() {
    for (int length = 8; length <= 64; length += 8) {
      fill(state.values("values", 0), length);
    }
    assertThat(state.sizeInBytes() / KEYS).isLessThan(2 * (8 + 64));
  }

  @Test
  void expiryKeepsPaceWithWritesAndEmptiesAnIdleTable() {
    MapTable table = state.maps("maps", 5000);
    for (; now < 2 * KEYS; now++) {
      table.seek(key(now / 3), new byte[] {(byte) now}, 0, 1);
      table.edit(8);
    }
    assertThat(state.entries()).isBetween(5000L, 10_000L);
    now += 5000;
    state.maintain();
    assertThat(state.entries()).isZero();
    assertThat(state.sizeInBytes()).isLessThan(128);
  }

  @Test
  void oneHugeSortedKeyWorksAsAQueue() {
    SortedTable table = state.sortedMaps("sorted", 0);
    ByteWriter subkey = new ByteWriter();
    for (long at = 0; at < 2 * KEYS; at++) {
      subkey.reset().writeOrderedLong(at);
      table.seek(key(1), subkey);
      table.edit(0);
      if (at >= KEYS) {
        table.scan(key(1));
        table.next();
        assertThat(table.subkey().readOrderedLong()).isEqualTo(at - KEYS);
        table.remove();
      }
    }
    assertThat(table.size(key(1))).isEqualTo(KEYS);
    assertThat(state.sizeInBytes() / KEYS).isLessThan(40);
  }
}
