package dev.millrace.sql.rewrite;

import dev.millrace.sql.expression.ExpressionCompiler;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Computes what depends on no row, and spells out the short ranges that Calcite has packed. */
final class Constants extends RexShuttle {
  private static final int MOST_COMPARISONS = 8;

  private final RexBuilder rex;
  private final RexExecutor executor;

  private Constants(RexBuilder rex, RexExecutor executor) {
    this.rex = rex;
    this.executor = executor;
  }

  static RelNode fold(RelNode plan, ExpressionCompiler expressions) {
    return new Constants(Rels.rex(plan), expressions.executor()).foldTree(plan);
  }

  private RelNode foldTree(RelNode original) {
    RelNode rel = Rels.mapInputs(original, this::foldTree);
    if (rel instanceof Project project && !project.containsOver()) {
      return Rels.projectAs(rel.getInput(0), apply(project.getProjects()), rel.getRowType());
    }
    if (rel instanceof Filter filter) {
      return Rels.filter(filter.getInput(), List.of(apply(filter.getCondition())));
    }
    if (rel instanceof Join join) {
      List<RexNode> condition = List.of(apply(join.getCondition()));
      return Rels.rejoin(join, join.getLeft(), join.getRight(), condition, join.getJoinType());
    }
    return rel;
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (Rels.isConstant(call)) {
      List<RexNode> reduced = new ArrayList<>();
      executor.reduce(rex, List.of(call), reduced);
      return reduced.get(0);
    }
    RexNode visited = super.visitCall(call);
    if (visited.isA(SqlKind.SEARCH)) {
      return RexUtil.expandSearch(rex, null, visited, MOST_COMPARISONS);
    }
    return visited.isA(SqlKind.AND) || visited.isA(SqlKind.OR)
        ? RexUtil.flatten(rex, visited)
        : visited;
  }
}
