package dev.millrace.sql.rewrite;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Turns sub-queries into joins. [NOT] IN and [NOT] EXISTS among the terms of a WHERE become semi
 * and anti joins, as in Flink. All others are left to {@link Decorrelation}.
 */
final class SubQueries {
  private SubQueries() {}

  static RelNode rewrite(RelNode original) {
    RelNode rel = Rels.mapInputs(original, SubQueries::rewrite).accept(new InnerQueries());
    if (rel instanceof Filter filter && hasSubQuery(filter)) {
      rel = withSemiJoins(filter);
    } else if (rel instanceof Correlate correlate) {
      rel = asJoin(correlate);
    }
    // One that reads an outer row is dealt with as a part of the query around it.
    return (rel instanceof Correlate || hasSubQuery(rel)) && Correlation.isClosed(rel)
        ? Decorrelation.rewrite(rel)
        : rel;
  }

  static boolean hasSubQuery(RelNode rel) {
    if (rel instanceof Filter filter) {
      return RexUtil.SubQueryFinder.containsSubQuery(filter);
    }
    if (rel instanceof Project project) {
      return RexUtil.SubQueryFinder.containsSubQuery(project);
    }
    return rel instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join);
  }

  private static RelNode asJoin(Correlate correlate) {
    Set<CorrelationId> variables = Set.of(correlate.getCorrelationId());
    Correlation right = splitWithin(correlate.getRight(), variables);
    if (right == null) {
      return correlate;
    }
    RelNode left = correlate.getLeft();
    return Rels.castTo(
        Rels.join(
            left, right.rel(), right.joinConditions(variables, left), correlate.getJoinType()),
        correlate.getRowType());
  }

  private static RelNode withSemiJoins(Filter filter) {
    RelNode result = filter.getInput();
    List<RexNode> rest = new ArrayList<>();
    for (RexNode conjunct : Rels.conjuncts(filter.getCondition())) {
      RelNode joined = semiJoin(result, conjunct, false, filter.getVariablesSet());
      if (joined == null) {
        rest.add(conjunct);
      } else {
        result = joined;
      }
    }
    if (RexUtil.SubQueryFinder.find(rest) == null) {
      return Rels.filter(result, rest);
    }
    return LogicalFilter.create(
        result, Rels.and(Rels.rex(result), rest), ImmutableSet.copyOf(filter.getVariablesSet()));
  }

  private static @Nullable RelNode semiJoin(
      RelNode left, RexNode term, boolean negated, Set<CorrelationId> variables) {
    if (term instanceof RexCall not && not.isA(SqlKind.NOT)) {
      return semiJoin(left, not.operands.get(0), !negated, variables);
    }
    if (!(term instanceof RexSubQuery subQuery)
        || !(term.isA(SqlKind.IN) || term.isA(SqlKind.EXISTS))
        || RexUtil.SubQueryFinder.find(subQuery.operands) != null) {
      return null;
    }
    RelNode query = subQuery.rel;
    while (term.isA(SqlKind.EXISTS) && query instanceof Project unread) {
      query = unread.getInput();
    }
    Correlation right = splitWithin(query, variables);
    if (right == null) {
      return null;
    }
    List<RexNode> conditions = new ArrayList<>();
    for (int i = 0; i < subQuery.operands.size(); i++) {
      RexNode candidate = RexUtil.shift(Rels.column(right.rel(), i), Rels.width(left));
      conditions.add(match(Rels.rex(left), subQuery.operands.get(i), candidate, negated));
    }
    conditions.addAll(right.joinConditions(variables, left));
    return Rels.join(left, right.rel(), conditions, negated ? JoinRelType.ANTI : JoinRelType.SEMI);
  }

  /** NOT IN keeps a row only if it surely differs from every candidate, which a null never does. */
  private static RexNode match(RexBuilder rex, RexNode value, RexNode candidate, boolean negated) {
    List<RexNode> ways = new ArrayList<>();
    ways.add(rex.makeCall(SqlStdOperatorTable.EQUALS, value, candidate));
    for (RexNode side : List.of(value, candidate)) {
      if (negated && side.getType().isNullable()) {
        ways.add(rex.makeCall(SqlStdOperatorTable.IS_NULL, side));
      }
    }
    return RexUtil.composeDisjunction(rex, ways);
  }

  private static @Nullable Correlation splitWithin(RelNode query, Set<CorrelationId> variables) {
    return variables.containsAll(RelOptUtil.getVariablesUsed(query))
        ? Correlation.split(query)
        : null;
  }

  private static final class InnerQueries extends RexShuttle {
    @Override
    public RexNode visitSubQuery(RexSubQuery subQuery) {
      RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subQuery);
      return visited.clone(rewrite(visited.rel));
    }
  }
}
