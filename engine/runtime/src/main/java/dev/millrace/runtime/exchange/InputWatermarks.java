package dev.millrace.runtime.exchange;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Combines the watermarks of a task's channels: the lowest of those that are not idle. */
public final class InputWatermarks {
  private final long[] watermarks;
  private final boolean[] idle;

  public InputWatermarks(int channels) {
    watermarks = new long[channels];
    idle = new boolean[channels];
    Arrays.fill(watermarks, Long.MIN_VALUE);
  }

  public void advance(int channel, long watermark) {
    watermarks[channel] = watermark;
    idle[channel] = false;
  }

  public void setIdle(int channel, boolean isIdle) {
    idle[channel] = isIdle;
  }

  /** A copy with some of the channels. */
  public InputWatermarks only(IntPredicate wanted) {
    int[] channels = IntStream.range(0, idle.length).filter(wanted).toArray();
    InputWatermarks part = new InputWatermarks(channels.length);
    for (int i = 0; i < channels.length; i++) {
      part.watermarks[i] = watermarks[channels[i]];
      part.idle[i] = idle[channels[i]];
    }
    return part;
  }

  /** Whether some channel is idle, and all others have ended. */
  public boolean isIdle() {
    boolean any = false;
    for (int channel = 0; channel < idle.length; channel++) {
      if (!idle[channel] && watermarks[channel] != Long.MAX_VALUE) {
        return false;
      }
      any |= idle[channel];
    }
    return any;
  }

  /**
   * While the task is idle, this is the highest watermark of an idle channel: an input that has
   * ended must not end time for one that may wake up.
   */
  public long combined() {
    long lowestActive = Long.MAX_VALUE;
    long highestIdle = Long.MIN_VALUE;
    for (int channel = 0; channel < idle.length; channel++) {
      if (idle[channel]) {
        highestIdle = Math.max(highestIdle, watermarks[channel]);
      } else {
        lowestActive = Math.min(lowestActive, watermarks[channel]);
      }
    }
    return isIdle() ? highestIdle : lowestActive;
  }
}
