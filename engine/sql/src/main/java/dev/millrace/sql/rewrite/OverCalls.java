package dev.millrace.sql.rewrite;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;

/**
 * Splits a projection in three: one that computes what its OVER calls read, one with just the
 * calls, and one that computes with their results.
 */
final class OverCalls extends RexShuttle {
  private final Project project;
  private final List<RexNode> below;
  private final List<RexNode> calls = new ArrayList<>();

  private OverCalls(Project project) {
    this.project = project;
    this.below = Rels.columns(project.getInput());
  }

  static RelNode isolate(Project project) {
    OverCalls finder = new OverCalls(project);
    List<RexNode> above = finder.apply(project.getProjects());
    RelNode input = Rels.project(project.getInput(), finder.below);
    List<RexNode> middle = Rels.columns(project.getInput());
    List<String> names = new ArrayList<>(project.getInput().getRowType().getFieldNames());
    for (RexNode call : finder.calls) {
      int shown = above.indexOf(new RexInputRef(middle.size(), call.getType()));
      names.add(shown < 0 ? "over" : project.getRowType().getFieldNames().get(shown));
      middle.add(call);
    }
    return Rels.projectAs(
        Rels.project(input, middle, names, project.getHints()), above, project.getRowType());
  }

  @Override
  public RexNode visitOver(RexOver over) {
    RexWindow window = over.getWindow();
    RexNode call =
        Rels.rex(project)
            .makeOver(
                over.getType(),
                over.getAggOperator(),
                over.operands.stream()
                    .map(each -> each instanceof RexLiteral ? each : columnFor(each))
                    .toList(),
                window.partitionKeys.stream().map(this::columnFor).toList(),
                window.orderKeys.stream()
                    .map(key -> new RexFieldCollation(columnFor(key.left), key.right))
                    .collect(ImmutableList.toImmutableList()),
                window.getLowerBound(),
                window.getUpperBound(),
                window.getExclude(),
                window.isRows(),
                true,
                false,
                over.isDistinct(),
                over.ignoreNulls());
    return new RexInputRef(Rels.width(project.getInput()) + indexIn(calls, call), call.getType());
  }

  private RexNode columnFor(RexNode expression) {
    return new RexInputRef(indexIn(below, expression), expression.getType());
  }

  private static int indexIn(List<RexNode> list, RexNode expression) {
    if (!list.contains(expression)) {
      list.add(expression);
    }
    return list.indexOf(expression);
  }
}
