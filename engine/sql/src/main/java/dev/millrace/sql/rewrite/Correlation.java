package dev.millrace.sql.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A correlated query, split into a query that stands alone and the conditions that tie it to the
 * outer row. So it can be the right input of a join.
 *
 * @param rel has the query's columns, then any that only the conditions read
 * @param conditions over the columns of {@code rel}, and still over the outer row's variable
 */
record Correlation(RelNode rel, List<RexNode> conditions) {
  /** Null if the outer row is used in a way that no join condition can stand for. */
  static @Nullable Correlation split(RelNode query) {
    if (isClosed(query)) {
      return new Correlation(query, List.of());
    }
    if (query instanceof Filter filter) {
      return split(filter);
    }
    if (query instanceof Project project) {
      return split(project);
    }
    if (query instanceof Aggregate aggregate) {
      return split(aggregate);
    }
    return query instanceof Join join ? split(join) : null;
  }

  /** Whether a query reads no outer row. */
  static boolean isClosed(RelNode query) {
    return RelOptUtil.getVariablesUsed(query).isEmpty();
  }

  /** The conditions, for a join of the outer rows with {@link #rel}. */
  List<RexNode> joinConditions(Set<CorrelationId> variables, RelNode left) {
    return conditions.stream()
        .map(condition -> bind(RexUtil.shift(condition, Rels.width(left)), variables, left))
        .toList();
  }

  static RexNode bind(RexNode expression, Correlate correlate, RelNode left) {
    return bind(expression, Set.of(correlate.getCorrelationId()), left);
  }

  /** Makes the outer row's fields references to the columns of the left input. */
  private static RexNode bind(RexNode expression, Set<CorrelationId> variables, RelNode left) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitFieldAccess(RexFieldAccess access) {
            return access.getReferenceExpr() instanceof RexCorrelVariable row
                    && variables.contains(row.id)
                ? Rels.column(left, access.getField().getIndex())
                : super.visitFieldAccess(access);
          }
        });
  }

  private static @Nullable Correlation split(Filter filter) {
    Correlation below = split(filter.getInput());
    if (below == null || RexUtil.SubQueryFinder.find(filter.getCondition()) != null) {
      return null;
    }
    List<RexNode> local = new ArrayList<>();
    List<RexNode> conditions = new ArrayList<>(below.conditions);
    for (RexNode conjunct : Rels.conjuncts(filter.getCondition())) {
      (RexUtil.containsCorrelation(conjunct) ? conditions : local).add(conjunct);
    }
    return new Correlation(Rels.filter(below.rel, local), conditions);
  }

  private static @Nullable Correlation split(Project project) {
    Correlation below = split(project.getInput());
    if (below == null
        || project.containsOver()
        || RexUtil.SubQueryFinder.find(project.getProjects()) != null
        || project.getProjects().stream().anyMatch(RexUtil::containsCorrelation)) {
      return null;
    }
    ImmutableBitSet read = Rels.read(below.conditions);
    List<RexNode> columns = new ArrayList<>(project.getProjects());
    columns.addAll(Rels.columns(below.rel, read));
    return new Correlation(
        Rels.project(below.rel, columns),
        below.conditions.stream()
            .map(each -> Rels.move(each, index -> Rels.width(project) + read.indexOf(index)))
            .toList());
  }

  /** Groups also by the columns that equal the outer row's. */
  private static @Nullable Correlation split(Aggregate aggregate) {
    Correlation below = split(aggregate.getInput());
    if (below == null
        || aggregate.getGroupCount() == 0
        || !Aggregate.isSimple(aggregate)
        || !below.conditions.stream().allMatch(Correlation::fixesColumn)) {
      return null;
    }
    ImmutableBitSet read = Rels.read(below.conditions);
    ImmutableBitSet keys = aggregate.getGroupSet().union(read);
    RelNode grouped =
        aggregate.copy(aggregate.getTraitSet(), below.rel, keys, null, aggregate.getAggCallList());
    List<Integer> order = new ArrayList<>();
    aggregate.getGroupSet().forEach(key -> order.add(keys.indexOf(key)));
    order.addAll(ImmutableBitSet.range(keys.cardinality(), Rels.width(grouped)).asList());
    read.forEach(key -> order.add(keys.indexOf(key)));
    return new Correlation(
        Rels.keep(grouped, order),
        below.conditions.stream()
            .map(each -> Rels.move(each, index -> Rels.width(aggregate) + read.indexOf(index)))
            .toList());
  }

  private static boolean fixesColumn(RexNode condition) {
    if (!(condition instanceof RexCall call && call.isA(SqlKind.EQUALS))) {
      return Rels.read(condition).isEmpty();
    }
    RexNode first = call.operands.get(0);
    RexNode second = call.operands.get(1);
    return (first instanceof RexInputRef && Rels.read(second).isEmpty())
        || (second instanceof RexInputRef && Rels.read(first).isEmpty());
  }

  private static @Nullable Correlation split(Join join) {
    Correlation left = split(join.getLeft());
    Correlation right = split(join.getRight());
    JoinRelType type = join.getJoinType();
    if (left == null
        || right == null
        || RexUtil.SubQueryFinder.find(join.getCondition()) != null
        || (type.generatesNullsOnLeft() && !left.conditions.isEmpty())) {
      return null;
    }
    int leftWidth = Rels.width(join.getLeft());
    int rightStart = Rels.width(left.rel);
    List<RexNode> local = new ArrayList<>();
    List<RexNode> conditions = new ArrayList<>(RexUtil.shift(right.conditions, rightStart));
    for (RexNode conjunct : Rels.conjuncts(join.getCondition())) {
      (RexUtil.containsCorrelation(conjunct) ? conditions : local)
          .add(RexUtil.shift(conjunct, leftWidth, rightStart - leftWidth));
    }
    if (!conditions.isEmpty() && type != JoinRelType.INNER) {
      return null;
    }
    conditions.addAll(left.conditions);
    RelNode joined = Rels.rejoin(join, left.rel, right.rel, local, type);
    List<Integer> order = new ArrayList<>(ImmutableBitSet.range(leftWidth).asList());
    order.addAll(ImmutableBitSet.range(rightStart, Rels.width(joined)).asList());
    order.addAll(ImmutableBitSet.range(leftWidth, rightStart).asList());
    return new Correlation(
        Rels.keep(joined, order),
        conditions.stream().map(each -> Rels.move(each, order::indexOf)).toList());
  }
}
