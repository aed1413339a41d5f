package dev.millrace.api.table.expressions;

import dev.millrace.api.RefusedException;

/** What the names in an expression mean at one place of a query. Each answer is SQL. */
public interface Scope {
  default String column(String name) {
    return SqlText.name(name);
  }

  /** The START, END, ROWTIME or PROCTIME of the group window with that alias. */
  default String windowProperty(String alias, String property) {
    throw new RefusedException(
        "There is no window named '" + alias + "' here. Define it with window(), and group by it.");
  }

  /** What follows OVER for the window with that alias. */
  default String over(String alias) {
    throw new RefusedException(
        "There is no over window named '" + alias + "' here. Define it with window(Over...).");
  }

  /** The name by which a user's function, given as a class or an instance, can be called. */
  String function(Object function);
}
