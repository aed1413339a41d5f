package dev.millrace.runtime.stream.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.connector.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RangeTest {
  @Test
  void cutsTheWidestRangeWithoutOverflow() {
    assertThat(new Range(Long.MIN_VALUE, Long.MAX_VALUE).cut(2))
        .containsExactly(new Range(Long.MIN_VALUE, -1), new Range(0, Long.MAX_VALUE));
    assertThat(new Range(Long.MAX_VALUE - 1, Long.MAX_VALUE).after(2).isEmpty()).isTrue();
    assertThat(new Range(Long.MIN_VALUE, Long.MAX_VALUE).sizeUpTo(7)).isEqualTo(7);
  }

  @Test
  void everyNumberIsReadOnceThroughAnyRescales() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 200; round++) {
      Range whole = new Range(-5, random.nextInt(-6, 100));
      List<Long> read = new ArrayList<>();
      List<Split> unfinished = new ArrayList<>();
      byte[] snapshot = null;
      do {
        RangeEnumerator enumerator = new RangeEnumerator(whole, random.nextInt(1, 9), snapshot);
        List<Split> splits = new ArrayList<>(enumerator.resume(unfinished));
        splits.addAll(enumerator.discover());
        snapshot = enumerator.snapshot();
        unfinished = new ArrayList<>();
        for (Split split : splits) {
          Range range = Range.of(split);
          int count = range.sizeUpTo(random.nextInt(1, 6));
          LongStream.range(0, count).forEach(i -> read.add(range.next() + i));
          if (!range.after(count).isEmpty()) {
            unfinished.add(new Split(split.id(), range.after(count).encode()));
          }
        }
      } while (!unfinished.isEmpty());
      assertThat(read.stream().sorted())
          .containsExactlyElementsOf(LongStream.rangeClosed(-5, whole.last()).boxed().toList());
    }
  }
}
