package dev.millrace.sql.over;

import com.google.common.math.LongMath;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.runtime.state.ValueTable;
import java.util.function.Consumer;

/**
 * Finds partitions that have had no row for a while. Their tables only make sense together, so they
 * go at once instead of entry by entry.
 */
final class IdleKeys {
  private final long retention;
  private final ValueTable lastSeen;
  private final TimerQueue timers;

  /** A retention of {@link StateStore#FOREVER} tracks nothing. */
  IdleKeys(StateStore store, long retention) {
    this.retention = retention;
    lastSeen = store.values("last seen", StateStore.FOREVER);
    timers = store.timers("idle checks");
  }

  void touch(Key key, long time) {
    if (retention != StateStore.FOREVER) {
      if (!lastSeen.seek(key)) {
        timers.add(LongMath.saturatedAdd(time, retention), key);
      }
      lastSeen.edit(Long.BYTES);
      Words.setLong(lastSeen.valueArray(), lastSeen.valueOffset(), time);
    }
  }

  void touchAll(Keys keys, long time) {
    for (int row = 0; retention != StateStore.FOREVER && row < keys.size(); row++) {
      touch(keys.get(row), time);
    }
  }

  long nextTime() {
    return timers.nextTime();
  }

  void expire(long now, Consumer<Key> remover) {
    while (timers.poll(now)) {
      lastSeen.seek(timers.key());
      long end = LongMath.saturatedAdd(lastSeen.value().readLong(), retention);
      if (retention == StateStore.FOREVER) {
        // An edit has taken the time to live away.
        lastSeen.remove();
      } else if (end > now) {
        timers.add(end, timers.key());
      } else {
        lastSeen.remove();
        remover.accept(timers.key());
      }
    }
  }
}
