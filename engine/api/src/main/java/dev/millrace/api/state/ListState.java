package dev.millrace.api.state;

import java.util.List;

/** Values in the order in which they were added; never null. */
public interface ListState<T> extends MergingState<T, Iterable<T>> {
  @Override
  Iterable<T> get() throws Exception;

  void update(List<T> values) throws Exception;

  void addAll(List<T> values) throws Exception;
}
