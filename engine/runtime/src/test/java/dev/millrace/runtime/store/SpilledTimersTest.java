package dev.millrace.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.TimerQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class SpilledTimersTest {
  @Test
  void firingOneTimerDoesNotReadTheOthersBack() throws IOException {
    try (OperatorState state = new OperatorState(720, () -> 0)) {
      TimerQueue timers = state.timers("due");
      Key key = new Key();
      for (long time = 0; time < 30_000; time++) {
        key.point(ByteBuffer.allocate(Long.BYTES).putLong(time).array(), 0, Long.BYTES);
        timers.add(time, key);
      }
      long full = state.sizeInBytes();
      state.tiers.spill();
      assertThat(timers.poll(Long.MAX_VALUE)).isTrue();
      assertThat(state.sizeInBytes()).isLessThan(full / 20);
      for (long time = 1; time < 30_000; time++) {
        assertThat(timers.poll(Long.MAX_VALUE)).isTrue();
        assertThat(timers.time()).isEqualTo(time);
      }
    }
  }
}
