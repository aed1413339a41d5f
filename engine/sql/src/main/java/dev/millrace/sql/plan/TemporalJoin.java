package dev.millrace.sql.plan;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/**
 * {@code left JOIN right FOR SYSTEM_TIME AS OF left.time}, inner or left. The right input keeps its
 * event-time column, and no filter is pushed into it.
 */
public final class TemporalJoin extends Join {
  private final int timeColumn;

  public TemporalJoin(
      RelNode left, RelNode right, RexNode condition, JoinRelType type, int timeColumn) {
    super(left.getCluster(), left.getTraitSet(), List.of(), left, right, condition, Set.of(), type);
    this.timeColumn = timeColumn;
  }

  /** The column of the left input at whose time the right one is read. */
  public int timeColumn() {
    return timeColumn;
  }

  @Override
  public TemporalJoin copy(
      RelTraitSet traits,
      RexNode condition,
      RelNode left,
      RelNode right,
      JoinRelType type,
      boolean semiJoinDone) {
    return new TemporalJoin(left, right, condition, type, timeColumn);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("asOf", timeColumn);
  }
}
