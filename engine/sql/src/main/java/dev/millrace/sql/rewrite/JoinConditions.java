package dev.millrace.sql.rewrite;

import dev.millrace.sql.plan.TemporalJoin;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Deals the terms of a join's condition, and of a filter above it, to the places where they go. */
final class JoinConditions {
  private final Join join;
  private final int leftWidth;
  private final List<RexNode> onLeft = new ArrayList<>();
  private final List<RexNode> onRight = new ArrayList<>();
  private final List<RexNode> onPairs = new ArrayList<>();
  private final List<RexNode> onResult = new ArrayList<>();

  private JoinConditions(Join join) {
    this.join = join;
    this.leftWidth = Rels.width(join.getLeft());
  }

  static RelNode push(Join join, List<RexNode> filter) {
    return new JoinConditions(join).deal(filter);
  }

  private RelNode deal(List<RexNode> filter) {
    JoinRelType type = narrowedType(filter);
    boolean keepsLeft = type.generatesNullsOnRight() || type == JoinRelType.ANTI;
    for (RexNode term : factors(List.of(join.getCondition()))) {
      place(term, !keepsLeft, !type.generatesNullsOnLeft(), onPairs);
    }
    for (RexNode term : factors(filter)) {
      place(
          term,
          !type.generatesNullsOnLeft(),
          !type.generatesNullsOnRight(),
          type == JoinRelType.INNER ? onPairs : onResult);
    }
    RelNode left = FilterPushDown.push(join.getLeft(), onLeft);
    RelNode right = FilterPushDown.push(join.getRight(), onRight);
    return Rels.castTo(Rels.filter(withPlainKeys(left, right, type), onResult), join.getRowType());
  }

  /** An outer join whose padded rows the filter drops is an inner one, which never retracts. */
  private JoinRelType narrowedType(List<RexNode> filter) {
    JoinRelType type = join.getJoinType();
    if (type.generatesNullsOnLeft() && rejectsNulls(filter, 0, leftWidth)) {
      type = type.cancelNullsOnLeft();
    }
    if (type.generatesNullsOnRight() && rejectsNulls(filter, leftWidth, Rels.width(join))) {
      type = type.cancelNullsOnRight();
    }
    return type;
  }

  private static boolean rejectsNulls(List<RexNode> filter, int from, int to) {
    return filter.stream()
        .anyMatch(term -> Strong.isNotTrue(term, ImmutableBitSet.range(from, to)));
  }

  /** Takes what all branches of an OR share out of it, since that may be a join key. */
  private List<RexNode> factors(List<RexNode> conditions) {
    return conditions.stream()
        .flatMap(condition -> Rels.conjuncts(condition).stream())
        .map(term -> term.isA(SqlKind.OR) ? RexUtil.pullFactors(Rels.rex(join), term) : term)
        .flatMap(term -> Rels.conjuncts(term).stream())
        .toList();
  }

  private void place(RexNode term, boolean leftMay, boolean rightMay, List<RexNode> otherwise) {
    if (leftMay && FilterPushDown.readsOnlyFirst(term, leftWidth)) {
      onLeft.add(term);
    } else if (rightMay && readsOnlyRight(term) && !(join instanceof TemporalJoin)) {
      onRight.add(RexUtil.shift(term, -leftWidth));
    } else {
      otherwise.add(term);
    }
  }

  private boolean readsOnlyRight(RexNode expression) {
    return Rels.read(expression).nextSetBit(0) >= leftWidth && RexUtil.isDeterministic(expression);
  }

  private boolean readsOnlyLeft(RexNode expression) {
    return !Rels.read(expression).isEmpty() && FilterPushDown.readsOnlyFirst(expression, leftWidth);
  }

  /** Joins inputs that have computed both sides of each equality, in one type, as columns. */
  private RelNode withPlainKeys(RelNode left, RelNode right, JoinRelType type) {
    List<RexNode> leftColumns = Rels.columns(left);
    List<RexNode> rightColumns = Rels.columns(right);
    List<Key> keys = new ArrayList<>();
    List<RexNode> others = new ArrayList<>();
    for (RexNode term : onPairs) {
      // An anti join can look up one branch of an OR, such as the equality of a NOT IN.
      List<RexNode> branches =
          type == JoinRelType.ANTI ? RelOptUtil.disjunctions(term) : List.of(term);
      if (branches.stream()
          .noneMatch(each -> addKey(each, branches, leftColumns, rightColumns, keys))) {
        others.add(term);
      }
    }
    int rightStart = leftColumns.size();
    List<RexNode> conditions = new ArrayList<>();
    for (Key key : keys) {
      List<RexNode> branches = new ArrayList<>();
      branches.add(
          key.equality.clone(
              key.equality.getType(),
              List.of(
                  new RexInputRef(key.left, leftColumns.get(key.left).getType()),
                  new RexInputRef(rightStart + key.right, rightColumns.get(key.right).getType()))));
      key.otherwise.forEach(
          term -> branches.add(RexUtil.shift(term, leftWidth, rightStart - leftWidth)));
      conditions.add(RexUtil.composeDisjunction(Rels.rex(join), branches));
    }
    others.forEach(term -> conditions.add(RexUtil.shift(term, leftWidth, rightStart - leftWidth)));
    Join keyed =
        Rels.rejoin(
            join,
            Rels.project(left, leftColumns),
            Rels.project(right, rightColumns),
            conditions,
            type);
    int rightWidth = Rels.width(join) - leftWidth;
    return Rels.keep(
        keyed,
        ImmutableBitSet.range(leftWidth)
            .union(ImmutableBitSet.range(rightStart, rightStart + rightWidth)));
  }

  private record Key(RexCall equality, List<RexNode> otherwise, int left, int right) {}

  private boolean addKey(
      RexNode term,
      List<RexNode> branches,
      List<RexNode> left,
      List<RexNode> right,
      List<Key> keys) {
    if (!(term instanceof RexCall call
        && (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM)))) {
      return false;
    }
    int leftSide = readsOnlyLeft(call.operands.get(0)) ? 0 : 1;
    RexNode first = Rels.bare(call.operands.get(leftSide));
    RexNode second = Rels.bare(call.operands.get(1 - leftSide));
    if (!readsOnlyLeft(first) || !readsOnlyRight(second)) {
      return false;
    }
    RelDataType common =
        join.getCluster()
            .getTypeFactory()
            .leastRestrictive(List.of(first.getType(), second.getType()));
    if (common == null) {
      return false;
    }
    keys.add(
        new Key(
            call,
            branches.stream().filter(other -> !other.equals(term)).toList(),
            columnFor(first, common, left),
            columnFor(RexUtil.shift(second, -leftWidth), common, right)));
    return true;
  }

  private int columnFor(RexNode side, RelDataType common, List<RexNode> columns) {
    RexNode value = Rels.substitute(side, columns::get);
    // Strings are stored alike whatever their declared length, and a cast could pad them.
    if (!SqlTypeUtil.isString(common) || !SqlTypeUtil.isString(value.getType())) {
      RexBuilder rex = Rels.rex(join);
      boolean nullable = value.getType().isNullable();
      value =
          Rels.cast(rex, value, rex.getTypeFactory().createTypeWithNullability(common, nullable));
    }
    if (!columns.contains(value)) {
      columns.add(value);
    }
    return columns.indexOf(value);
  }
}
