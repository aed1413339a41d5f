package dev.millrace.api.state;

/** State that can be merged when its windows are. */
public interface MergingState<I, O> extends AppendingState<I, O> {}
