package dev.millrace.sql.expression;

import dev.millrace.api.RefusedException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Turns expressions into loops over batches. */
public final class ExpressionCompiler {
  private final ZoneId zone;

  public ExpressionCompiler(ZoneId zone) {
    this.zone = zone;
  }

  public Supplier<Projection> projection(List<? extends RexNode> expressions, RelDataType input) {
    if (!expressions.stream().allMatch(RexInputRef.class::isInstance)) {
      throw new RefusedException("Cannot compile " + expressions + " in " + zone);
    }
    int[] columns = expressions.stream().mapToInt(e -> ((RexInputRef) e).getIndex()).toArray();
    return () -> batch -> batch.project(columns);
  }

  public Supplier<RowFilter> filter(RexNode condition, RelDataType input) {
    throw new RefusedException("Cannot compile " + condition);
  }

  /** Folds constants for Calcite's simplifier. */
  public RexExecutor executor() {
    return (builder, expressions, reduced) -> reduced.addAll(expressions);
  }
}
