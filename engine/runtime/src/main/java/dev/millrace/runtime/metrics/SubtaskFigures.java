package dev.millrace.runtime.metrics;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one node has done in one subtask, since the claim began.
 *
 * @param busyMillis spent in this node alone; a source's includes reading and decoding
 * @param idleMillis that the thread of this node's chain has waited for input
 * @param backPressuredMillis that this thread has waited for room in a later task
 * @param unreadableRecords records and values that a format has passed over
 * @param watermark the last that the node passed on; {@code Long.MAX_VALUE} once its input ended
 * @param inputs one for each of the node's inputs
 * @param backlog only for a source
 */
public record SubtaskFigures(
    int node,
    int subtask,
    long recordsIn,
    long recordsOut,
    long busyMillis,
    long idleMillis,
    long backPressuredMillis,
    long lateRecords,
    long unreadableRecords,
    long stateBytes,
    @Nullable Long watermark,
    List<InputWatermark> inputs,
    @Nullable Backlog backlog) {

  /**
   * How far event time has come on one input.
   *
   * @param idle whether the input has stopped holding the watermark back
   */
  public record InputWatermark(@Nullable Long watermark, boolean idle) {
    public static InputWatermark of(long watermark, boolean idle) {
      return new InputWatermark(watermark == Long.MIN_VALUE ? null : watermark, idle);
    }
  }

  /**
   * A source subtask's input at one moment, which a slow batch can put some way back.
   *
   * @param records those that wait to be read; null if the source cannot tell
   * @param remaining those left of a bounded input, due or not; null if that is unknown
   * @param read those that had been read by then
   * @param splits how many are unfinished
   * @param time in epoch milliseconds
   */
  public record Backlog(
      @Nullable Long records, @Nullable Long remaining, long read, int splits, long time) {}
}
