package dev.millrace.sql.rewrite;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.jspecify.annotations.Nullable;

/** Merges a projection with the one under it, where that repeats little work. */
final class Projections {
  /** How many calls inlining may repeat. It keeps stacked views from growing without bound. */
  private static final int MOST_REPEATED_CALLS = 40;

  private Projections() {}

  static RelNode merged(RelNode input, List<RexNode> expressions, List<String> names) {
    if (input instanceof Project below
        && !below.containsOver()
        && canInline(expressions, below.getProjects())) {
      return Rels.project(
          below.getInput(),
          expressions.stream()
              .map(each -> Rels.substitute(each, below.getProjects()::get))
              .toList(),
          names);
    }
    return Rels.project(input, expressions, names);
  }

  /** Whether the expressions can hold the columns' definitions instead of references to them. */
  static boolean canInline(List<RexNode> expressions, List<RexNode> columns) {
    int[] uses = new int[columns.size()];
    new RexVisitorImpl<@Nullable Void>(true) {
      @Override
      public @Nullable Void visitInputRef(RexInputRef reference) {
        uses[reference.getIndex()]++;
        return null;
      }
    }.visitEach(expressions);
    long repeated = 0;
    for (int i = 0; i < uses.length; i++) {
      if (uses[i] > 0 && !RexUtil.isDeterministic(columns.get(i))) {
        return false;
      }
      repeated += uses[i] > 1 ? (uses[i] - 1L) * calls(Rels.bare(columns.get(i))) : 0;
    }
    return repeated <= MOST_REPEATED_CALLS;
  }

  private static int calls(RexNode expression) {
    return expression instanceof RexCall call
        ? 1 + call.operands.stream().mapToInt(Projections::calls).sum()
        : 0;
  }
}
