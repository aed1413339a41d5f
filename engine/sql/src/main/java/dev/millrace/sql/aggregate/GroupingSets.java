package dev.millrace.sql.aggregate;

import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The keys and grouping sets of an aggregation, as columns of its input. They are sorted by origin,
 * so that state does not depend on the order in which the query lists them.
 */
record GroupingSets(List<Integer> keys, List<ImmutableBitSet> sets) {
  static GroupingSets of(Aggregate rel, ImmutableBitSet keys, PlannedStream input) {
    List<Integer> sorted =
        keys.asList().stream()
            .sorted(Comparator.comparing(key -> input.column(key).origin()))
            .toList();
    return new GroupingSets(
        sorted,
        rel.getGroupSets().stream()
            .sorted(Comparator.comparing(set -> positions(sorted, set)))
            .toList());
  }

  private static ImmutableBitSet positions(List<Integer> keys, ImmutableBitSet set) {
    return ImmutableBitSet.of(
        set.asList().stream().map(keys::indexOf).filter(i -> i >= 0).toList());
  }

  /** Whether rows must be repeated for several sets. */
  boolean expands() {
    return sets.size() > 1;
  }

  /** Each set, as positions among the keys. */
  List<ImmutableBitSet> keyPositions() {
    return sets.stream().map(set -> positions(keys, set)).toList();
  }

  String describe(PlannedStream input) {
    return sets.stream()
        .map(
            set ->
                keys.stream()
                    .filter(set::get)
                    .map(input::column)
                    .map(GroupingSets::describe)
                    .collect(Collectors.joining(", ", "(", ")")))
        .collect(Collectors.joining(", "));
  }

  private static String describe(Column key) {
    return key.origin() + " " + key.type().withNullable(true);
  }

  /** Whether the call's value depends on nothing but the grouping set. */
  static boolean isGroupingCall(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return kind == SqlKind.GROUPING
        || kind == SqlKind.GROUP_ID
        || call.getAggregation().getName().equals("GROUPING_ID");
  }

  /** The value of such a call, given the column of the set's number if there are several. */
  RexNode value(AggregateCall call, int numberColumn) {
    RexBuilder rex = SqlTypes.rexBuilder();
    List<RexNode> branches = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      if (set < sets.size() - 1) {
        RexNode number = rex.makeBigintLiteral(BigDecimal.valueOf(set));
        RexNode actual = rex.makeInputRef(number.getType(), numberColumn);
        branches.add(rex.makeCall(SqlStdOperatorTable.EQUALS, actual, number));
      }
      branches.add(rex.makeExactLiteral(BigDecimal.valueOf(valueInSet(call, set)), call.getType()));
    }
    return expands()
        ? rex.makeCall(call.getType(), SqlStdOperatorTable.CASE, branches)
        : branches.get(0);
  }

  private long valueInSet(AggregateCall call, int set) {
    if (call.getAggregation().getKind() == SqlKind.GROUP_ID) {
      return (long) set - sets.indexOf(sets.get(set));
    }
    long absent = 0;
    for (int column : call.getArgList()) {
      absent = 2 * absent + (sets.get(set).get(column) ? 0 : 1);
    }
    return absent;
  }
}
