package dev.millrace.api.state;

/** The added values, folded into an accumulator. */
public interface AggregatingState<I, O> extends MergingState<I, O> {}
