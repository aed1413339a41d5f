package dev.millrace.api.table.windows;

import dev.millrace.api.table.expressions.Expression;
import java.util.List;

/** Windows of one size that do not overlap. */
public final class Tumble {
  private Tumble() {}

  public static GroupWindow.Sized over(Expression size) {
    return new GroupWindow.Sized("TUMBLE", List.of(size));
  }
}
