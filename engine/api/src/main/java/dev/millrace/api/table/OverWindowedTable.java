package dev.millrace.api.table;

import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.expressions.Scope;
import dev.millrace.api.table.windows.OverWindow;
import java.util.List;

/** A table with windows that aggregates can be computed over. */
public final class OverWindowedTable {
  private final Table table;
  private final List<OverWindow> windows;

  OverWindowedTable(Table table, List<OverWindow> windows) {
    this.table = table;
    this.windows = windows;
  }

  public Table select(Expression... columns) {
    Scope plain = table.scope();
    Scope windowed =
        new Scope() {
          @Override
          public String column(String name) {
            return plain.column(name);
          }

          @Override
          public String over(String alias) {
            return windows.stream()
                .filter(window -> window.alias().equals(alias))
                .findFirst()
                .map(window -> window.definition().toSql(plain))
                .orElseGet(() -> plain.over(alias));
          }

          @Override
          public String function(Object function) {
            return plain.function(function);
          }
        };
    return table.select(windowed, List.of(columns), "");
  }
}
