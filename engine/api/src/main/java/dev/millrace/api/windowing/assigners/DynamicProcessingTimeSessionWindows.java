package dev.millrace.api.windowing.assigners;

/** Sessions of processing time in which each record has a gap of its own. */
public final class DynamicProcessingTimeSessionWindows<T> extends SessionWindows<T> {
  private DynamicProcessingTimeSessionWindows(SessionWindowTimeGapExtractor<T> gap) {
    super(gap, false);
  }

  public static <T> DynamicProcessingTimeSessionWindows<T> withDynamicGap(
      SessionWindowTimeGapExtractor<T> gap) {
    return new DynamicProcessingTimeSessionWindows<>(gap);
  }
}
