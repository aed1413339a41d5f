package dev.millrace.sql.rewrite;

import dev.millrace.sql.expression.ExpressionCompiler;
import org.apache.calcite.rel.RelNode;

/**
 * Brings a logical plan into the form that {@link dev.millrace.sql.plan.Translator} describes. Each
 * step is one walk over the tree and uses no costs, so a plan is quick to make, and a small edit of
 * a query gives a small change of its plan.
 */
public final class Rewriter {
  private Rewriter() {}

  public static RelNode rewrite(RelNode query, ExpressionCompiler expressions) {
    RelNode plan = Laterals.rewrite(query);
    plan = SubQueries.rewrite(plan);
    plan = Lowering.rewrite(plan);
    plan = Constants.fold(plan, expressions);
    plan = FilterPushDown.rewrite(plan);
    plan = EmptyInputs.rewrite(plan);
    return SharedTerms.rewrite(ColumnPruning.rewrite(plan));
  }
}
