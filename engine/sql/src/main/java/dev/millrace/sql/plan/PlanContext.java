package dev.millrace.sql.plan;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.sql.expression.ExpressionCompiler;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** What a {@link Translator} plans with, for one INSERT. */
public interface PlanContext {
  /**
   * Plans an input. Asking twice gives the same stream, and nodes that no sink reads are left out
   * of the job, so a translator may look at an input and then decline.
   */
  PlannedStream translate(RelNode rel);

  /**
   * Adds an operator without state.
   *
   * @param name as plans print it, such as {@code Expand(by: a, b)}
   */
  PlannedStream add(
      String name, List<Input> inputs, Shape output, Supplier<? extends Operator> operator);

  /** Adds an operator with state, all of whose inputs are keyed. */
  PlannedStream add(
      String name,
      List<Input> inputs,
      Shape output,
      StateDeclaration state,
      Supplier<? extends Operator> operator);

  /**
   * Filters, then projects. Time attributes, window columns and unique keys follow the column
   * references.
   */
  PlannedStream calculate(
      PlannedStream input,
      @Nullable RexNode condition,
      List<? extends RexNode> projections,
      List<String> names);

  ExpressionCompiler expressions();

  ZoneId zone();

  /** The value of a SET option at this INSERT. */
  @Nullable String setting(String key);

  /**
   * How long to keep the state for one input of a join or an aggregate: what a STATE_TTL hint says,
   * or else {@code table.exec.state.ttl}. 0 is for ever.
   */
  long stateTtlMillis(RelNode rel, int input);

  /** An exception to throw, which adds the statement's place to the cause and the mend. */
  RefusedException refuse(String message);
}
