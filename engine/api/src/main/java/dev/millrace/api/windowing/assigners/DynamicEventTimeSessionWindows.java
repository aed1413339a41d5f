package dev.millrace.api.windowing.assigners;

/** Sessions of event time in which each record has a gap of its own. */
public final class DynamicEventTimeSessionWindows<T> extends SessionWindows<T> {
  private DynamicEventTimeSessionWindows(SessionWindowTimeGapExtractor<T> gap) {
    super(gap, true);
  }

  public static <T> DynamicEventTimeSessionWindows<T> withDynamicGap(
      SessionWindowTimeGapExtractor<T> gap) {
    return new DynamicEventTimeSessionWindows<>(gap);
  }
}
