package dev.millrace.runtime.testing;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happens to an operator, in order. Values are boxed as their layout says, and may also be
 * given as String, Integer or Boolean. The clock starts at 0. Unless {@link #keepOpen} is called,
 * the input ends after the last step.
 */
public final class Script {
  sealed interface Step {}

  record Row(int input, byte change, List<@Nullable Object> values) implements Step {}

  record Watermark(long time) implements Step {}

  record Clock(long time) implements Step {}

  final List<Step> steps = new ArrayList<>();
  boolean ends = true;
  private int input;

  /** Sends the rows that follow to this input. */
  public Script input(int index) {
    input = index;
    return this;
  }

  public Script insert(@Nullable Object... values) {
    return row(Change.INSERT, values);
  }

  public Script delete(@Nullable Object... values) {
    return row(Change.DELETE, values);
  }

  public Script updateBefore(@Nullable Object... values) {
    return row(Change.UPDATE_BEFORE, values);
  }

  public Script updateAfter(@Nullable Object... values) {
    return row(Change.UPDATE_AFTER, values);
  }

  public Script row(byte change, @Nullable Object... values) {
    List<@Nullable Object> boxed = new ArrayList<>();
    Arrays.asList(values).forEach(value -> boxed.add(box(value)));
    steps.add(new Row(input, change, boxed));
    return this;
  }

  /** Raises the watermark of all inputs. One that is no higher is ignored. */
  public Script watermark(long time) {
    steps.add(new Watermark(time));
    return this;
  }

  /** Sets the processing time. */
  public Script clock(long time) {
    steps.add(new Clock(time));
    return this;
  }

  /** Leaves out the last watermark and the end of the input. */
  public Script keepOpen() {
    ends = false;
    return this;
  }

  private static @Nullable Object box(@Nullable Object value) {
    if (value instanceof String text) {
      return Bytes.of(text);
    } else if (value instanceof Integer number) {
      return number.longValue();
    } else if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    return value;
  }
}
