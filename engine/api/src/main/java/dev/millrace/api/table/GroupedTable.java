package dev.millrace.api.table;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.expressions.ApiExpression;
import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.expressions.Scope;
import dev.millrace.api.table.windows.GroupWindow;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table with the keys, and perhaps the window, by which its rows are grouped. */
public final class GroupedTable {
  private final Table table;
  private final @Nullable GroupWindow window;
  private final List<ApiExpression> keys;

  GroupedTable(Table table, @Nullable GroupWindow window, Expression[] keys) {
    this.table = table;
    this.window = window;
    this.keys = Arrays.stream(keys).map(ApiExpression::from).toList();
    if (window != null
        && this.keys.stream().filter(key -> key.names().contains(window.alias())).count() != 1) {
      throw new RefusedException(
          "groupBy() must name the window '" + window.alias() + "' once. Add it to the keys.");
    }
  }

  /** Takes keys, aggregates, properties of the window, and expressions of those. */
  public Table select(Expression... columns) {
    Scope plain = table.scope();
    Scope grouped =
        new Scope() {
          @Override
          public String column(String name) {
            return keys.stream()
                .filter(key -> key.names().contains(name) && !table.names().contains(name))
                .findFirst()
                .map(key -> key.toSql(plain))
                .orElseGet(() -> plain.column(name));
          }

          @Override
          public String windowProperty(String alias, String property) {
            return window != null && window.alias().equals(alias)
                ? window.toSql("_" + property, plain)
                : plain.windowProperty(alias, property);
          }

          @Override
          public String function(Object function) {
            return plain.function(function);
          }
        };
    String groups =
        keys.stream()
            .map(
                key ->
                    window != null && key.names().contains(window.alias())
                        ? window.toSql("", plain)
                        : key.toSql(plain))
            .collect(Collectors.joining(", "));
    return table.select(grouped, List.of(columns), keys.isEmpty() ? "" : "\nGROUP BY " + groups);
  }
}
