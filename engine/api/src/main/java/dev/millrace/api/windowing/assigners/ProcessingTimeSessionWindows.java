package dev.millrace.api.windowing.assigners;

import java.time.Duration;

/** Sessions that end after a gap of processing time. */
public final class ProcessingTimeSessionWindows extends SessionWindows<Object> {
  private ProcessingTimeSessionWindows(Duration gap) {
    super(always(gap), false);
  }

  public static ProcessingTimeSessionWindows withGap(Duration gap) {
    return new ProcessingTimeSessionWindows(gap);
  }

  public static <T> DynamicProcessingTimeSessionWindows<T> withDynamicGap(
      SessionWindowTimeGapExtractor<T> gap) {
    return DynamicProcessingTimeSessionWindows.withDynamicGap(gap);
  }
}
