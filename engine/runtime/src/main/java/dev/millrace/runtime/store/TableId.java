package dev.millrace.runtime.store;

import org.jspecify.annotations.Nullable;

/**
 * Names a table within an operator's state.
 *
 * @param slice which of the slices with this name it is; null for a table that is not sliced
 * @param stamped whether each entry carries the time at which it was written
 */
public record TableId(String name, TableKind kind, @Nullable Long slice, boolean stamped) {}
