package dev.millrace.sql.translate;

import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.sql.basic.ValuesSource;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Digests;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.Lineage;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.StateDeclaration;
import dev.millrace.sql.rewrite.Rels;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Plans VALUES as one source, also where Calcite has made a UNION ALL of its computed rows. */
final class ConstantRows {
  private static final String TABLE = "values";

  private ConstantRows() {}

  /** Null if the node is anything else. */
  static @Nullable PlannedStream translate(RelNode rel, InsertContext context, Draft draft) {
    List<List<RexNode>> rows = rel instanceof Values || rel instanceof Union ? rows(rel) : null;
    if (rows == null) {
      return null;
    }
    List<Column> columns =
        SqlTypes.fields(rel.getRowType()).stream()
            .map(field -> Column.of(field.name(), field.type(), TABLE + "." + field.name()))
            .toList();
    Shape shape = Shape.appending(columns);
    RowBatchBuilder builder = new RowBatchBuilder(shape.types());
    for (List<RexNode> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        builder.column(column).add(context.expressions().constant(row.get(column)));
      }
      builder.endRow(Change.INSERT);
    }
    ValuesSource source = new ValuesSource(builder.build());
    String content = Digests.of(rows.toString());
    Lineage lineage = Lineage.ofTable(TABLE).after(content);
    StateClaim claim =
        new StateClaim(
            StateIds.derive(context.insert().sink().name(), TABLE, List.of(), List.of()),
            null,
            StateDeclaration.exact(
                TABLE, List.of(), "whether the rows of a VALUES have been read", "rows " + content),
            lineage,
            context.insert().place());
    int node =
        draft.add(
            "Values(%s; rows: %d)".formatted(Expressions.names(columns), rows.size()),
            List.of(),
            claim,
            (name, edges, state) ->
                new Node.Read(
                    name, Node.JOB_PARALLELISM, Objects.requireNonNull(state), source, null, 0));
    return new PlannedStream(node, shape, lineage);
  }

  private static @Nullable List<List<RexNode>> rows(RelNode rel) {
    List<List<RexNode>> rows = new ArrayList<>();
    if (rel instanceof Values values) {
      values.getTuples().forEach(tuple -> rows.add(typed(tuple, rel)));
      return rows;
    }
    if (!(rel instanceof Union || rel instanceof Project)) {
      return null;
    }
    for (RelNode input : rel.getInputs()) {
      List<List<RexNode>> below = rows(input);
      if (below == null) {
        return null;
      }
      rows.addAll(below);
    }
    if (rel instanceof Project project) {
      rows.replaceAll(
          row -> project.getProjects().stream().map(e -> Rels.substitute(e, row::get)).toList());
    }
    return rows.stream().flatMap(List::stream).allMatch(Rels::isConstant) ? rows : null;
  }

  /** A literal in a tuple may have a narrower type than its column. */
  private static List<RexNode> typed(List<? extends RexNode> tuple, RelNode values) {
    List<RexNode> row = new ArrayList<>();
    for (RexNode literal : tuple) {
      row.add(
          Rels.cast(
              values.getCluster().getRexBuilder(),
              literal,
              values.getRowType().getFieldList().get(row.size()).getType()));
    }
    return row;
  }
}
