package dev.millrace.sql.over;

import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.sort.SortColumn;
import dev.millrace.sql.sort.SortKeys;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;

/** An OVER clause that a stream can compute. */
record Window(List<Integer> partition, SortColumn order, TimeKind time, Frame frame) {

  /** Refuses any other. */
  static Window of(RexOver call, PlannedStream input, PlanContext context) {
    RexWindow window = call.getWindow();
    String name = call.getAggOperator().getName() + " OVER";
    if (window.orderKeys.size() != 1) {
      throw context.refuse(
          "%s needs an ORDER BY with exactly one column, and has %s. Order by a time attribute."
              .formatted(name, window.orderKeys.size()));
    }
    RexFieldCollation key = window.orderKeys.get(0);
    Column column = input.column(index(key.left));
    if (key.getDirection().isDescending()) {
      throw context.refuse(
          "%s can only be ordered ascending, and has ORDER BY %s DESC. For a top-N, filter on ROW_NUMBER in an outer query, as in WHERE place <= 10."
              .formatted(name, column.name()));
    }
    if (!SortKeys.isOrderable(column.type())) {
      throw context.refuse(
          "%s cannot be ordered by %s, since %s has no order."
              .formatted(name, column.name(), column.type()));
    }
    Frame frame = frameOf(call, name, context);
    if (column.time() == TimeKind.NONE && frame.bounded()) {
      throw context.refuse(
          "%s has a bounded frame, so it must be ordered by a time attribute, which %s is not. Order by a column with a WATERMARK, or by PROCTIME()."
              .formatted(name, column.name()));
    }
    if (column.time() != TimeKind.NONE && input.updating()) {
      throw context.refuse(
          "%s is ordered by the time attribute %s, so it cannot read updates and deletes. Give it an input that only inserts."
              .formatted(name, column.name()));
    }
    return new Window(
        window.partitionKeys.stream().map(Window::index).distinct().toList(),
        new SortColumn(index(key.left), false, key.getNullDirection() != NullDirection.LAST),
        column.time(),
        frame);
  }

  int[] keys() {
    return partition.stream().mapToInt(Integer::intValue).toArray();
  }

  private static Frame frameOf(RexOver call, String name, PlanContext context) {
    RexWindow window = call.getWindow();
    if (!call.getAggOperator().allowsFraming()) {
      return new Frame(call.isA(SqlKind.ROW_NUMBER), Frame.UNBOUNDED);
    }
    if (!window.getUpperBound().isCurrentRow()) {
      throw context.refuse(
          "%s has a frame that ends at %s. In a stream, a frame must end at CURRENT ROW."
              .formatted(name, window.getUpperBound().isPreceding() ? "PRECEDING" : "FOLLOWING"));
    }
    if (window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
      throw context.refuse(name + " has an EXCLUDE clause, which is not supported. Leave it out.");
    }
    RexWindowBound lower = window.getLowerBound();
    if (lower.isUnbounded() || lower.isCurrentRow()) {
      return new Frame(window.isRows(), lower.isUnbounded() ? Frame.UNBOUNDED : 0);
    }
    if (lower.getOffset() instanceof RexLiteral literal
        && !SqlTypeName.YEAR_INTERVAL_TYPES.contains(literal.getType().getSqlTypeName())
        && literal.getValue() instanceof BigDecimal size
        && size.signum() >= 0) {
      return new Frame(window.isRows(), size.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
    }
    throw context.refuse(
        name
            + " has a frame whose size is negative, is not a constant, or counts months or years."
            + " Give a number of rows, or an interval of days, hours, minutes or seconds.");
  }

  private static int index(RexNode column) {
    return ((RexInputRef) column).getIndex();
  }
}
