package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.bytes.Words;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PrefetchTest {
  private static final int KEYS = 12_000;

  @Test
  void entriesThatMoveOrGoAfterTheyWereTouchedAreFoundAsTheyAre() {
    Random random = new Random(1);
    HashValues table = new HashValues(false, new Workspace(() -> 0, Long.MAX_VALUE));
    Map<Integer, Long> model = new HashMap<>();
    for (int round = 0; round < 1500; round++) {
      int[] keys = random.ints(round % 10 == 0 ? 300 : 30, 0, KEYS).toArray();
      int[] hashes = Arrays.stream(keys).map(key -> Numbers.key(key).hash()).toArray();
      table.index.touch(table.arena, hashes, 0, keys.length);
      for (int step = 0; step < 3 * keys.length; step++) {
        int key = keys[random.nextInt(keys.length)];
        Long found = table.seek(Numbers.key(key)) ? (Long) table.value().readLong() : null;
        assertThat(found).isEqualTo(model.get(key));
        if (random.nextInt(4) == 0) {
          table.discard();
          model.remove(key);
        } else {
          long value = random.nextLong();
          table.edit(Long.BYTES << random.nextInt(7));
          Words.setLong(table.valueArray(), table.valueOffset(), value);
          model.put(key, value);
        }
      }
    }
    assertThat(table.index.isCached()).as("too small to be touched").isFalse();
  }
}
