package dev.millrace.sql.rank;

import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Translator;
import dev.millrace.sql.sort.SortColumn;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Plans a filter on ROW_NUMBER. It takes the projection above the filter too, to see whether the
 * rank is read: without it, rows that only change places need not be emitted again.
 */
public final class TopNTranslator implements Translator {
  private static final List<SqlKind> RANKS =
      List.of(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK);

  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    Project above = rel instanceof Project project && !project.containsOver() ? project : null;
    if (!((above == null ? rel : above.getInput()) instanceof Filter filter)
        || !(filter.getInput() instanceof Project ranked)) {
      return null;
    }
    List<RexNode> columns = ranked.getProjects();
    int[] calls =
        IntStream.range(0, columns.size())
            .filter(column -> !(columns.get(column) instanceof RexInputRef))
            .toArray();
    if (calls.length != 1
        || !(columns.get(calls[0]) instanceof RexOver over)
        || !RANKS.contains(over.getKind())
        || !RelOptUtil.InputFinder.bits(filter.getCondition()).get(calls[0])) {
      return null;
    }
    int rank = calls[0];
    PlannedStream input = context.translate(ranked.getInput());
    RankFilter ranks = RankFilter.of(filter.getCondition(), rank, i -> index(columns.get(i)));
    List<SortColumn> order = order(over);
    if (ranks.range() == null || over.getKind() != SqlKind.ROW_NUMBER) {
      if (!order.isEmpty() && input.column(order.get(0).column()).time() != TimeKind.NONE) {
        // An OVER aggregate can number rows in order of time.
        return null;
      }
      throw context.refuse(
          over.getKind() == SqlKind.ROW_NUMBER
              ? "The rank end of ROW_NUMBER is not specified. Limit it, as in WHERE row_num <= 10."
              : over.getKind() + "() is not supported in a streaming top-N. Use ROW_NUMBER().");
    }
    List<RexNode> shown =
        above == null
            ? List.copyOf(rel.getCluster().getRexBuilder().identityProjects(rel.getRowType()))
            : above.getProjects();
    RexNode rest = RexUtil.composeConjunction(rel.getCluster().getRexBuilder(), ranks.rest(), true);
    boolean numbered = RelOptUtil.InputFinder.bits(shown, rest).get(rank);
    PlannedStream top =
        new Ranking(
                input,
                over.getWindow().partitionKeys.stream().map(TopNTranslator::index).toList(),
                order,
                ranks.range(),
                numbered ? ranked.getRowType().getFieldNames().get(rank) : null)
            .plan(ranked, context);
    RexShuttle onTop =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            int at = column.getIndex();
            return new RexInputRef(
                at == rank ? input.columns().size() : index(columns.get(at)), column.getType());
          }
        };
    return context.calculate(
        top,
        rest == null ? null : rest.accept(onTop),
        onTop.apply(shown),
        rel.getRowType().getFieldNames());
  }

  private static List<SortColumn> order(RexOver over) {
    return over.getWindow().orderKeys.stream()
        .map(
            key ->
                new SortColumn(
                    index(key.left),
                    key.getDirection().isDescending(),
                    key.getNullDirection() == RelFieldCollation.NullDirection.FIRST))
        .toList();
  }

  private static int index(RexNode column) {
    return ((RexInputRef) column).getIndex();
  }
}
