package dev.millrace.runtime.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.state.KeyGroupRange;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteHashTest {
  @Test
  void storedStateKeepsItsKeyGroups() {
    assertThat(Bytes.of("").hashCode() + " " + Bytes.of("millrace keys").hashCode())
        .isEqualTo("-462317212 1869883028");
  }

  @Test
  void theSurroundingBytesDoNotMatter() {
    byte[] bytes = new byte[64];
    new Random(1).nextBytes(bytes);
    for (int length = 0; length < 40; length++) {
      byte[] alone = Arrays.copyOfRange(bytes, 3, 3 + length);
      assertThat(ByteHash.of(bytes, 3, length)).isEqualTo(ByteHash.of(alone, 0, length));
    }
  }

  @Test
  void consecutiveNumbersSpreadOverTheKeyGroups() {
    int[] counts = new int[720];
    ByteWriter key = new ByteWriter();
    for (long number = 0; number < 720_000; number++) {
      key.reset().writeVarLong(number);
      counts[KeyGroupRange.keyGroup(ByteHash.of(key.array(), 0, key.size()), 720)]++;
    }
    assertThat(Arrays.stream(counts)).allMatch(count -> count > 850 && count < 1150);
  }

  @Test
  void eachKeyGroupIsInItsOwnersRangeAlone() {
    for (int parallelism = 1; parallelism <= 37; parallelism++) {
      for (int group = 0; group < 37; group++) {
        for (int subtask = 0; subtask < parallelism; subtask++) {
          assertThat(KeyGroupRange.of(subtask, parallelism, 37).contains(group))
              .isEqualTo(KeyGroupRange.owner(group, parallelism, 37) == subtask);
        }
      }
    }
  }
}
