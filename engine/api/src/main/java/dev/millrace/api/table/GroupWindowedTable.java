package dev.millrace.api.table;

import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.windows.GroupWindow;

/** A table with a window that it is yet to be grouped by. */
public final class GroupWindowedTable {
  private final Table table;
  private final GroupWindow window;

  GroupWindowedTable(Table table, GroupWindow window) {
    this.table = table;
    this.window = window;
  }

  /** One of the keys is the window's alias. */
  public GroupedTable groupBy(Expression... keys) {
    return new GroupedTable(table, window, keys);
  }
}
