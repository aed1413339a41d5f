package dev.millrace.sql.rewrite;

import dev.millrace.api.RefusedException;
import dev.millrace.sql.plan.TemporalJoin;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Turns UNNEST and FOR SYSTEM_TIME AS OF, which Calcite writes as correlations, into nodes. */
final class Laterals {
  private Laterals() {}

  static RelNode rewrite(RelNode rel) {
    if (rel instanceof Correlate correlate) {
      RelNode lateral = lateral(correlate);
      if (lateral != null) {
        return lateral;
      }
    }
    RelNode rewritten =
        Rels.mapInputs(rel, Laterals::rewrite)
            .accept(
                new RexShuttle() {
                  @Override
                  public RexNode visitSubQuery(RexSubQuery subQuery) {
                    RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subQuery);
                    return visited.clone(rewrite(visited.rel));
                  }
                });
    if (rewritten instanceof Uncollect uncollect) {
      RelNode input = uncollect.getInput();
      Unnest unnest = unnest(input, uncollect, false, Rels.rex(input).makeLiteral(true));
      return Rels.projectAs(
          unnest, Rels.columns(unnest).subList(1, Rels.width(unnest)), uncollect.getRowType());
    }
    return rewritten;
  }

  private static @Nullable RelNode lateral(Correlate correlate) {
    RelNode core = correlate.getRight();
    while (core instanceof Filter || (core instanceof Project project && !project.containsOver())) {
      core = core.getInput(0);
    }
    if (core instanceof Snapshot snapshot) {
      return temporalJoin(correlate, snapshot);
    }
    return core instanceof Uncollect uncollect
            && uncollect.getInput() instanceof Project argument
            && argument.getInput() instanceof Values one
            && one.getTuples().size() == 1
            && Rels.read(argument.getProjects()).isEmpty()
        ? unnestJoin(correlate, uncollect, argument)
        : null;
  }

  private static RelNode temporalJoin(Correlate correlate, Snapshot snapshot) {
    RelNode left = rewrite(correlate.getLeft());
    RelNode right = rewrite(snapshot.getInput());
    RexNode period = Correlation.bind(snapshot.getPeriod(), correlate, left);
    if (!(period instanceof RexInputRef time)) {
      throw new RefusedException(
          "FOR SYSTEM_TIME AS OF takes a time attribute of the join's left table, not an"
              + " expression. Name that column.");
    }
    List<RexNode> conditions = new ArrayList<>();
    List<RexNode> columns =
        flatten(correlate.getRight(), snapshot, Rels.width(left), correlate, left, conditions);
    RelNode join =
        new TemporalJoin(
            left,
            right,
            Rels.joinCondition(left, right, conditions),
            correlate.getJoinType(),
            time.getIndex());
    return output(correlate, join, columns);
  }

  private static RelNode unnestJoin(Correlate correlate, Uncollect uncollect, Project argument) {
    RelNode left = rewrite(correlate.getLeft());
    List<RexNode> widened = Rels.columns(left);
    widened.add(Correlation.bind(argument.getProjects().get(0), correlate, left));
    RelNode input = Rels.project(left, widened);
    List<RexNode> conditions = new ArrayList<>();
    List<RexNode> columns =
        flatten(correlate.getRight(), uncollect, widened.size(), correlate, left, conditions);
    boolean outer = correlate.getJoinType() == JoinRelType.LEFT;
    Unnest unnest = unnest(input, uncollect, outer, Rels.rex(left).makeLiteral(true));
    if (!outer) {
      return output(correlate, Rels.filter(unnest, conditions), columns);
    }
    RexNode condition =
        Rels.substitute(Rels.and(Rels.rex(left), conditions), i -> Rels.column(unnest, i));
    return output(correlate, unnest.with(input, condition), columns);
  }

  private static Unnest unnest(RelNode input, Uncollect uncollect, boolean outer, RexNode on) {
    if (Rels.width(uncollect.getInput()) != 1) {
      throw new RefusedException("UNNEST takes one collection. Unnest each in a join of its own.");
    }
    RelDataTypeFactory types = input.getCluster().getTypeFactory();
    RelDataTypeFactory.Builder elements = types.builder();
    uncollect
        .getRowType()
        .getFieldList()
        .forEach(field -> elements.add(field).nullable(outer || field.getType().isNullable()));
    return new Unnest(input, elements.build(), uncollect.withOrdinality, outer, on);
  }

  /**
   * The columns of the filters and projections above a core, over the left input's columns and,
   * from an offset on, the core's. Their conditions are added to the list.
   */
  private static List<RexNode> flatten(
      RelNode rel,
      RelNode core,
      int offset,
      Correlate correlate,
      RelNode left,
      List<RexNode> conditions) {
    if (rel.equals(core)) {
      return RexUtil.shift(Rels.columns(core), offset);
    }
    List<RexNode> below = flatten(rel.getInput(0), core, offset, correlate, left, conditions);
    if (rel instanceof Filter filter) {
      conditions.add(
          Correlation.bind(Rels.substitute(filter.getCondition(), below::get), correlate, left));
      return below;
    }
    return ((Project) rel)
        .getProjects().stream()
            .map(each -> Correlation.bind(Rels.substitute(each, below::get), correlate, left))
            .toList();
  }

  private static RelNode output(Correlate correlate, RelNode joined, List<RexNode> right) {
    int leftWidth = Rels.width(correlate.getLeft());
    boolean nullsOnPadding =
        right.stream()
            .allMatch(each -> each instanceof RexInputRef column && column.getIndex() >= leftWidth);
    if (correlate.getJoinType() == JoinRelType.LEFT && !nullsOnPadding) {
      throw new RefusedException(
          "A LEFT JOIN of a LATERAL query that computes columns from UNNEST is not supported. Join"
              + " the UNNEST itself, and compute them in the outer SELECT.");
    }
    if (RelOptUtil.getVariablesUsed(joined).contains(correlate.getCorrelationId())) {
      throw new RefusedException(
          "A sub-query in the ON clause of this join cannot read the left table. Move it to WHERE.");
    }
    List<RexNode> columns = new ArrayList<>(Rels.columns(joined).subList(0, leftWidth));
    columns.addAll(right);
    return Rels.projectAs(joined, columns, correlate.getRowType());
  }
}
