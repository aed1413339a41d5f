package dev.millrace.sql.over;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.aggregate.AggregateCalls;
import dev.millrace.sql.aggregate.function.AggregateSpec;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;

/** Turns the calls that share a window into {@link OverCalls}. */
final class CallPlanner {
  private static final Set<SqlKind> RANKINGS =
      Set.of(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK);
  private static final Set<SqlKind> LOOKING_AHEAD =
      Set.of(SqlKind.LEAD, SqlKind.NTILE, SqlKind.PERCENT_RANK, SqlKind.CUME_DIST);

  /** The order of {@link OverCalls#resultTypes}. */
  static final Comparator<RexOver> RESULT_ORDER =
      Comparator.comparingInt(call -> call.isA(RANKINGS) ? 2 : call.isA(SqlKind.LAG) ? 1 : 0);

  private final PlannedStream input;
  private final PlanContext context;
  private final RexBuilder rex = SqlTypes.rexBuilder();
  private final List<RexNode> arguments = new ArrayList<>();

  CallPlanner(PlannedStream input, PlanContext context) {
    this.input = input;
    this.context = context;
  }

  static void requireStreamable(RexOver call, PlanContext context) {
    if (call.isA(LOOKING_AHEAD)) {
      throw context.refuse(
          call.getAggOperator().getName()
              + " needs rows that have not arrived, so it is not supported in a stream."
              + (call.isA(SqlKind.LEAD) ? " Use LAG on the later row, or MATCH_RECOGNIZE." : ""));
    }
  }

  OverCalls plan(List<RexOver> calls, Frame frame) {
    List<AggregateSpec> aggregates = new ArrayList<>();
    List<OverCalls.Lag> lags = new ArrayList<>();
    List<OverCalls.Ranking> rankings = new ArrayList<>();
    for (RexOver call : calls) {
      if (call.isA(RANKINGS)) {
        rankings.add(OverCalls.Ranking.valueOf(call.getKind().name()));
      } else if (call.isA(SqlKind.LAG)) {
        lags.add(lag(call));
      } else {
        aggregates.add(aggregate(call));
      }
    }
    return new OverCalls(
        frame,
        context.expressions().projection(arguments, input.rowType()),
        new Aggregates(aggregates, argumentStream().types(), frame.bounded()),
        lags,
        rankings);
  }

  /** Describes the columns that the calls so far read. */
  PlannedStream argumentStream() {
    return input.computing(arguments);
  }

  /** The call without its window, in terms of origins. */
  String label(RexOver call) {
    return call.operands.stream()
        .map(operand -> Expressions.origin(operand, input.columns()))
        .collect(
            Collectors.joining(
                ", ",
                call.getAggOperator().getName() + (call.isDistinct() ? "(DISTINCT " : "("),
                ")"));
  }

  private AggregateSpec aggregate(RexOver call) {
    List<Integer> columns = call.operands.stream().map(this::argument).toList();
    return AggregateCalls.spec(
        call.getAggOperator(),
        columns,
        AggregateSpec.NO_FILTER,
        call.isDistinct(),
        call.ignoreNulls(),
        SqlTypes.of(call.getType()),
        argumentStream(),
        context);
  }

  private OverCalls.Lag lag(RexOver call) {
    List<RexNode> operands = call.operands;
    RexNode offset = operands.size() > 1 ? operands.get(1) : rex.makeExactLiteral(BigDecimal.ONE);
    if (offset instanceof RexLiteral literal
        && !(literal.getValue() instanceof BigDecimal rows && rows.signum() >= 0)) {
      throw context.refuse(label(call) + " has a negative or null offset. Use 0 or more.");
    }
    DataType type = SqlTypes.of(call.getType()).withNullable(true);
    RelDataType valueType = SqlTypes.toCalcite(type);
    return new OverCalls.Lag(
        label(call) + " as " + type,
        argument(as(type, operands.get(0))),
        argument(as(DataType.BIGINT, offset)),
        argument(operands.size() > 2 ? as(type, operands.get(2)) : rex.makeNullLiteral(valueType)));
  }

  private RexNode as(DataType type, RexNode value) {
    return SqlTypes.of(value.getType()).withNullable(true).equals(type)
        ? value
        : rex.makeCast(SqlTypes.toCalcite(type), value);
  }

  private int argument(RexNode expression) {
    if (!arguments.contains(expression)) {
      arguments.add(expression);
    }
    return arguments.indexOf(expression);
  }
}
