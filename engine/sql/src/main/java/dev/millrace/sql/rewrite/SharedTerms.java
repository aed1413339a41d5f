package dev.millrace.sql.rewrite;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Layout;
import dev.millrace.sql.type.SqlTypes;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Computes once what a filter tests and the projection above it shows. Only the filter's first term
 * counts, since that alone is evaluated for every row and so can fail on no new one.
 */
final class SharedTerms {
  private SharedTerms() {}

  static RelNode rewrite(RelNode original) {
    RelNode rel = Rels.mapInputs(original, SharedTerms::rewrite);
    if (rel instanceof Project project
        && !project.containsOver()
        && project.getInput() instanceof Filter filter
        && !(filter.getInput() instanceof Project ranked && ranked.containsOver())
        && Rels.conjuncts(filter.getCondition()).get(0) instanceof RexCall test
        && (test.isA(SqlKind.COMPARISON) || test.isA(List.of(SqlKind.IS_NULL, SqlKind.IS_NOT_NULL)))
        && isWorthKeeping(test.operands.get(0))) {
      return share(test.operands.get(0), project, filter);
    }
    return rel;
  }

  /** Boxing a value for each row costs more than computing it again for some. */
  private static boolean isWorthKeeping(RexNode term) {
    DataType type = SqlTypes.find(term.getType());
    return term instanceof RexCall
        && RexUtil.isDeterministic(term)
        && type != null
        && type.layout() != Layout.OBJECT;
  }

  private static RelNode share(RexNode term, Project project, Filter filter) {
    List<RexNode> below = Rels.columns(filter.getInput());
    RexNode column = new RexInputRef(below.size(), term.getType());
    RexShuttle replace =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return call.equals(term) ? column : super.visitCall(call);
          }
        };
    List<RexNode> shown = replace.apply(project.getProjects());
    if (shown.equals(project.getProjects())) {
      return project;
    }
    below.add(term);
    RelNode passed =
        Rels.filter(
            Rels.project(filter.getInput(), below), List.of(replace.apply(filter.getCondition())));
    return Rels.project(passed, shown, project.getRowType().getFieldNames());
  }
}
