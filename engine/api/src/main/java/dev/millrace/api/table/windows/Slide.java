package dev.millrace.api.table.windows;

import dev.millrace.api.table.expressions.Expression;
import java.util.List;

/** Windows of one size that start at regular steps. */
public final class Slide {
  private final Expression size;

  private Slide(Expression size) {
    this.size = size;
  }

  public static Slide over(Expression size) {
    return new Slide(size);
  }

  public GroupWindow.Sized every(Expression step) {
    return new GroupWindow.Sized("HOP", List.of(step, size));
  }
}
