package dev.millrace.sql.rank;

import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Translator;
import dev.millrace.sql.sort.SortColumn;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.StateLayout;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Plans ORDER BY and LIMIT. */
public final class SortTranslator implements Translator {
  // Far beyond any stream, and safe to add to itself.
  private static final BigDecimal MOST_ROWS = BigDecimal.valueOf(Long.MAX_VALUE / 4);

  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    if (!(rel instanceof Sort sort)) {
      return null;
    }
    PlannedStream input = context.translate(sort.getInput());
    List<SortColumn> order =
        sort.getCollation().getFieldCollations().stream().map(SortTranslator::item).toList();
    long offset = sort.offset == null ? 0 : count(sort.offset, context);
    if (sort.fetch != null) {
      RankRange range = RankRange.of(offset + 1, offset + count(sort.fetch, context));
      return new Ranking(input, List.of(), order, range, null).plan(sort, context);
    }
    if (offset > 0) {
      throw context.refuse("OFFSET without LIMIT is not supported on a stream. Add a LIMIT.");
    }
    return order.isEmpty() ? input : sortByTime(input, order, context);
  }

  private static PlannedStream sortByTime(
      PlannedStream input, List<SortColumn> order, PlanContext context) {
    Column time = input.column(order.get(0).column());
    if (time.time() == TimeKind.NONE || order.get(0).descending()) {
      throw context.refuse(
          "Sort on a non-time-attribute field, or in descending time, is not supported: ORDER BY '%s' would never have a first row. Order by a time attribute, ascending, or add a LIMIT."
              .formatted(time.name()));
    }
    if (input.updating()) {
      throw context.refuse(
          "ORDER BY '%s' doesn't support consuming update and delete changes. Add a LIMIT, or sort an append-only table."
              .formatted(time.name()));
    }
    if (time.time() == TimeKind.PROCESSING) {
      return context.add("Gather", List.of(input.keyedBy()), input.shape(), GatherOperator::new);
    }
    Ranking.checkOrderable(input, order, context);
    RowLayout layout =
        RowLayout.of("waiting", input.columns()).handingOn(input.columns(), input.updating());
    RankSpec spec =
        new RankSpec(
            layout, new int[0], order, false, RankRange.of(1, 1), false, StateStore.FOREVER);
    String shown = Ranking.describe(input, order, Column::name);
    return context.add(
        "Sort(by: " + shown + ")",
        List.of(input.keyedBy()),
        input.shape(),
        StateLayout.of(layout)
            .with("order", Ranking.describe(input, order, Ranking::storedForm))
            .declare("sort", List.of(), "the rows that wait for ORDER BY " + shown)
            .storing(new RankLayouts(input.columns())::sortedByTime),
        () -> new TimeSortOperator(spec));
  }

  private static SortColumn item(RelFieldCollation field) {
    boolean descending = field.direction.isDescending();
    boolean nullsFirst =
        field.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
            ? !descending
            : field.nullDirection == RelFieldCollation.NullDirection.FIRST;
    return new SortColumn(field.getFieldIndex(), descending, nullsFirst);
  }

  private static long count(RexNode rows, PlanContext context) {
    if (rows instanceof RexLiteral literal
        && literal.getValue() instanceof BigDecimal number
        && number.signum() >= 0
        && number.stripTrailingZeros().scale() <= 0) {
      return number.min(MOST_ROWS).longValue();
    }
    throw context.refuse("LIMIT and OFFSET take a whole number, such as LIMIT 10.");
  }
}
