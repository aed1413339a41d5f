package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimerHeapTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 50, 20_000, Integer.MAX_VALUE})
  void givesEachHashOnceInOrderOfTimeAndShrinksAgain(int times) {
    Random random = new Random(times);
    TimerHeap heap = new TimerHeap();
    PriorityQueue<Long> order = new PriorityQueue<>();
    Map<Integer, Long> timeOfHash = new HashMap<>();
    for (int step = 0; step < 100_000 || !order.isEmpty(); step++) {
      if (order.isEmpty() || random.nextInt(10) < (step < 100_000 ? 8 : 1)) {
        long time = random.nextInt(times) - 7L;
        heap.add(time, -step);
        order.add(time);
        timeOfHash.put(-step, time);
      } else {
        if (random.nextInt(200) == 0) {
          heap.lineUp(order.element() + 3);
        }
        assertThat(heap.firstTime())
            .isEqualTo(order.remove())
            .isEqualTo(timeOfHash.remove(heap.firstHash()));
        heap.removeFirst();
      }
      assertThat(heap.size()).isEqualTo(order.size());
    }
    assertThat(heap.sizeInBytes()).isLessThan(64 << 10);
  }
}
