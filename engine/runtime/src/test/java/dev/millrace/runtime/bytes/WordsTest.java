package dev.millrace.runtime.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WordsTest {
  private static final byte[] EDGES = {0, 0, 0, 1, 127, -128, -1};

  @Test
  void comparesAsTheLibraryDoesWhateverFollowsTheBytes() {
    Random random = new Random(1);
    for (int trial = 0; trial < 50_000; trial++) {
      byte[] left = new byte[1 + random.nextInt(20)];
      for (int i = 0; i < left.length; i++) {
        left[i] = EDGES[random.nextInt(EDGES.length)];
      }
      byte[] right = Arrays.copyOf(left, 1 + random.nextInt(20));
      right[random.nextInt(right.length)] = EDGES[random.nextInt(EDGES.length)];
      int from = random.nextInt(Math.min(left.length, right.length));
      int leftEnd = random.nextInt(from, left.length + 1);
      int rightEnd = random.nextInt(from, right.length + 1);

      int order = Words.compare(left, from, leftEnd - from, right, from, rightEnd - from);

      assertThat(Integer.signum(order))
          .isEqualTo(
              Integer.signum(Arrays.compareUnsigned(left, from, leftEnd, right, from, rightEnd)));
    }
  }
}
