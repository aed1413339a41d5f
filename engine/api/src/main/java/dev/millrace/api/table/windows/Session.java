package dev.millrace.api.table.windows;

import dev.millrace.api.table.expressions.Expression;
import java.util.List;

/** Windows that end when no row has come for a while. */
public final class Session {
  private Session() {}

  public static GroupWindow.Sized withGap(Expression gap) {
    return new GroupWindow.Sized("SESSION", List.of(gap));
  }
}
