package dev.millrace.api.state;

/** The added values, reduced to one. */
public interface ReducingState<T> extends MergingState<T, T> {}
