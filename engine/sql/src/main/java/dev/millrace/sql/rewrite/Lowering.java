package dev.millrace.sql.rewrite;

import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Column;
import dev.millrace.sql.catalog.Hints;
import dev.millrace.sql.catalog.ResolvedTable;
import dev.millrace.sql.catalog.Watermark;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Replaces nodes by the smaller set that the later steps and the translators know. */
final class Lowering {
  private Lowering() {}

  static RelNode rewrite(RelNode original) {
    RelNode rel = Rels.mapInputs(original, Lowering::rewrite);
    if (rel instanceof TableScan scan) {
      return withComputedColumns(scan);
    }
    if (rel instanceof SetOp operation) {
      return SetOperations.rewrite(operation);
    }
    if (rel instanceof Aggregate aggregate) {
      return withoutLiteralCalls(aggregate);
    }
    if (rel instanceof Project project) {
      return project.containsOver() ? OverCalls.isolate(project) : passNameDown(project);
    }
    return rel;
  }

  private static RelNode withComputedColumns(TableScan scan) {
    CatalogTable table = ResolvedTable.of(scan).table();
    List<Column> declared = table.columns();
    Watermark watermark = table.watermark();
    List<Integer> read =
        IntStream.range(0, declared.size())
            .filter(
                i ->
                    !(declared.get(i) instanceof Column.Computed)
                        || (watermark != null && watermark.column() == i))
            .boxed()
            .toList();
    SourceScan source = new SourceScan(scan.getCluster(), table, read);
    List<RexNode> columns = new ArrayList<>();
    for (int i = 0; i < declared.size(); i++) {
      columns.add(
          declared.get(i) instanceof Column.Computed computed && !read.contains(i)
              ? Rels.move(computed.expression(), read::indexOf)
              : Rels.column(source, read.indexOf(i)));
    }
    return Rels.projectAs(source, columns, scan.getRowType());
  }

  /** Calcite marks the groups of a sub-query with an aggregate call that is a constant. */
  private static RelNode withoutLiteralCalls(Aggregate aggregate) {
    List<AggregateCall> real =
        aggregate.getAggCallList().stream()
            .filter(call -> call.getAggregation().getKind() != SqlKind.LITERAL_AGG)
            .toList();
    if (real.size() == aggregate.getAggCallList().size()) {
      return aggregate;
    }
    RelNode rest =
        aggregate.copy(
            aggregate.getTraitSet(),
            aggregate.getInput(),
            aggregate.getGroupSet(),
            aggregate.getGroupSets(),
            real);
    List<RexNode> columns = Rels.columns(rest);
    for (int i = 0; i < aggregate.getAggCallList().size(); i++) {
      AggregateCall call = aggregate.getAggCallList().get(i);
      if (call.getAggregation().getKind() == SqlKind.LITERAL_AGG) {
        columns.add(aggregate.getGroupCount() + i, call.rexList.get(0));
      }
    }
    return Rels.projectAs(rest, columns, aggregate.getRowType());
  }

  /** A plain projection has no state, so its STATE_NAME is meant for the operator under it. */
  private static RelNode passNameDown(Project project) {
    List<RelHint> names =
        project.getHints().stream().filter(hint -> hint.hintName.equals(Hints.STATE_NAME)).toList();
    return names.isEmpty() ? project : Rels.mapInputs(project, input -> named(input, names));
  }

  private static RelNode named(RelNode rel, List<RelHint> names) {
    if (rel instanceof Filter || (rel instanceof Project project && !project.containsOver())) {
      return Rels.mapInputs(rel, input -> named(input, names));
    }
    return rel instanceof Hintable hintable && Hints.stateName(rel).isEmpty()
        ? hintable.attachHints(names)
        : rel;
  }
}
