package dev.millrace.runtime.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * Names a table within an operator's state.
 *
 * @param slice which of the slices with this name it is; null for a table that is not sliced
 */
public record TableId(String name, TableKind kind, @Nullable Long slice) {
  /** What a floor applies to: this table, or all slices of its name. */
  public String family() {
    return (slice == null ? "table " : "slices ") + name;
  }

  public TableId withSlice(long other) {
    return new TableId(name, kind, other);
  }

  /** The one id that stands for its whole family. */
  public TableId head() {
    return slice == null ? this : withSlice(0);
  }
}
