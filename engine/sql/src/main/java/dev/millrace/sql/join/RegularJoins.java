package dev.millrace.sql.join;

import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TimeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Plans joins with no bound in time. */
final class RegularJoins {
  private RegularJoins() {}

  static PlannedStream plan(Join join, JoinTerms terms, PlanContext context) {
    long[] ttlMillis = {context.stateTtlMillis(join, 0), context.stateTtlMillis(join, 1)};
    RexNode choice =
        terms.others().stream().filter(term -> isSeparable(term, terms)).findFirst().orElse(null);
    if (choice == null) {
      return plan(terms, "join", ttlMillis, context);
    }
    // No partner by "a OR b" is no partner by a and none by b. For NOT IN, whose condition is an
    // equality OR either side being null, this replaces a scan for each row by look-ups.
    PlannedStream left = terms.left();
    for (RexNode alternative : RelOptUtil.disjunctions(choice)) {
      List<RexNode> condition = new ArrayList<>(List.of(alternative));
      terms.keys().forEach(key -> condition.add(key.term()));
      terms.others().stream().filter(term -> !term.equals(choice)).forEach(condition::add);
      String kind =
          switch (terms.onlyInputOf(alternative)) {
            case 0 -> "left-screening-join";
            case 1 -> "right-screening-join";
            default -> "join";
          };
      JoinTerms step = JoinTerms.of(JoinType.ANTI, left, terms.right(), condition);
      left = plan(step, kind, ttlMillis, context);
    }
    return left;
  }

  /** Whether a term of an anti join is an OR of a key and at most one test of each input. */
  private static boolean isSeparable(RexNode term, JoinTerms terms) {
    if (terms.type() != JoinType.ANTI || !term.isA(SqlKind.OR)) {
      return false;
    }
    List<RexNode> branches = RelOptUtil.disjunctions(term);
    long keys =
        branches.stream().filter(each -> JoinTerms.Key.of(each, terms.leftWidth()) != null).count();
    long screens = branches.stream().map(terms::onlyInputOf).filter(i -> i >= 0).distinct().count();
    return keys == 1 && keys + screens == branches.size();
  }

  private static PlannedStream plan(
      JoinTerms terms, String kind, long[] ttlMillis, PlanContext context) {
    JoinSpec spec = terms.compile(context, true, new int[] {-1, -1}, ttlMillis);
    JoinNode node = new JoinNode(terms, spec);
    boolean retracts = terms.type() != JoinType.INNER && terms.type() != JoinType.SEMI;
    Shape shape =
        new Shape(
            // A stored row can come out at any time, so watermarks say nothing about it.
            node.columns(
                (column, input) ->
                    column.time() == TimeKind.PROCESSING
                        ? column.withWindow(null)
                        : column.plain()),
            retracts || terms.left().updating() || terms.right().updating(),
            node.uniqueKeys());
    return node.add(
        context, "Join", kind, node.layout(), shape, () -> new RegularJoinOperator(spec));
  }
}
