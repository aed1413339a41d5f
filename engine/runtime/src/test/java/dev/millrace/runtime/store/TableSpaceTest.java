package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class TableSpaceTest {
  private static final int ENTRIES = 5000;
  private static final int VALUE_BYTES = 1000;

  private long peak;

  @Test
  void aTableThatChangesItsLayoutIsNeverHeldTwice() {
    Workspace workspace = new Workspace(() -> 0, Long.MAX_VALUE);
    HashValues source = new HashValues(false, workspace);
    for (int i = 0; i < ENTRIES; i++) {
      source.seek(key(i));
      source.edit(VALUE_BYTES);
      source.valueArray()[source.valueOffset()] = (byte) i;
    }
    long before = pageBytes(source);

    EntrySet moved =
        source.moveTo(
            new EntrySet(workspace) {
              @Override
              void link(int address) {
                super.link(address);
                peak = Math.max(peak, pageBytes(source) + pageBytes(this));
              }
            });

    assertThat(peak).isBetween(before, before + 3 * Records.PAGE_SIZE);
    for (int i = 0; i < ENTRIES; i++) {
      assertThat(moved.seekRecord(key(i), new byte[0], 0, 0)).isTrue();
      assertThat(moved.value().readByte()).isEqualTo((byte) i);
    }
  }

  @Test
  void aNewEntryTakesTheSpaceOfADiscardedOneAndBeginsAsZeros() {
    HashValues table = new HashValues(false, new Workspace(() -> 0, Long.MAX_VALUE));
    long filled = 0;
    for (int i = 1000; i < 9000; i++) {
      if (table.seek(key(i - 500))) {
        table.discard();
        filled = filled == 0 ? pageBytes(table) : filled;
      }
      table.seek(key(i));
      table.edit(Long.BYTES);
      assertThat(table.value().readLong()).isZero();
      Words.setLong(table.valueArray(), table.valueOffset(), -1);
    }
    assertThat(pageBytes(table)).isEqualTo(filled);
  }

  private static Key key(int number) {
    return Key.of(Bytes.of("key " + number).array());
  }

  private static long pageBytes(Table table) {
    return Arrays.stream(table.arena.pages).mapToLong(page -> page == null ? 0 : page.length).sum();
  }
}
