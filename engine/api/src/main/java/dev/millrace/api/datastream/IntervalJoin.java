package dev.millrace.api.datastream;

import dev.millrace.api.RefusedException;
import dev.millrace.api.functions.co.ProcessJoinFunction;
import dev.millrace.api.plan.IntervalJoining;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.OutputTag;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Pairs the records of two keyed streams whose event times are close. */
public final class IntervalJoin<A, B> {
  private final ConnectedStreams<A, B> both;
  private @Nullable Duration lower;
  private Duration upper = Duration.ZERO;
  private boolean lowerExcluded;
  private boolean upperExcluded;
  private @Nullable OutputTag<A> lateLeft;
  private @Nullable OutputTag<B> lateRight;

  IntervalJoin(ConnectedStreams<A, B> both) {
    this.both = both;
  }

  /** The only choice. */
  public IntervalJoin<A, B> inEventTime() {
    return this;
  }

  /** Bounds the right record's time less the left one's. */
  public IntervalJoin<A, B> between(Duration lowerBound, Duration upperBound) {
    lower = lowerBound;
    upper = upperBound;
    return this;
  }

  public IntervalJoin<A, B> lowerBoundExclusive() {
    lowerExcluded = true;
    return this;
  }

  public IntervalJoin<A, B> upperBoundExclusive() {
    upperExcluded = true;
    return this;
  }

  public IntervalJoin<A, B> sideOutputLeftLateData(OutputTag<A> tag) {
    lateLeft = tag;
    return this;
  }

  public IntervalJoin<A, B> sideOutputRightLateData(OutputTag<B> tag) {
    lateRight = tag;
    return this;
  }

  public <R> SingleOutputStreamOperator<R> process(ProcessJoinFunction<A, B, R> function) {
    return process(function, both.resultOf(function, ProcessJoinFunction.class, 0));
  }

  public <R> SingleOutputStreamOperator<R> process(
      ProcessJoinFunction<A, B, R> function, TypeInformation<R> type) {
    if (lower == null || lower.compareTo(upper) > 0) {
      throw new RefusedException(
          "An interval join needs between(lower, upper), with the lower bound first.");
    }
    long from = lower.toMillis() + (lowerExcluded ? 1 : 0);
    long to = upper.toMillis() - (upperExcluded ? 1 : 0);
    return both.apply(new IntervalJoining(from, to, lateLeft, lateRight, function), type);
  }
}
