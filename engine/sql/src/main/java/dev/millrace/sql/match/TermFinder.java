package dev.millrace.sql.match;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.aggregate.AggregateCalls;
import dev.millrace.sql.aggregate.function.AggregateSpec;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexPatternFieldRef;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;

/**
 * Rewrites the expressions of a DEFINE or of MEASURES so that they read {@link Term}s as columns.
 */
final class TermFinder extends RexShuttle {
  /**
   * What the expressions of one MATCH_RECOGNIZE are read against.
   *
   * @param input holds only the columns that are read
   * @param kept for each of those, its position in the expressions' own input
   */
  record Scope(
      PlannedStream input,
      List<Integer> kept,
      RowPattern pattern,
      Set<String> subsets,
      boolean eventTime,
      PlanContext context) {}

  private final Scope scope;
  private final List<Term> terms = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();

  // Set by the FIRST or LAST around the expression in hand.
  private boolean first;
  private int offset;

  TermFinder(Scope scope) {
    this.scope = scope;
  }

  List<Term> terms() {
    return terms;
  }

  /** One for each term. */
  List<Column> columns() {
    return columns;
  }

  RelDataType rowType() {
    return scope.input().withShape(Shape.appending(columns)).rowType();
  }

  @Override
  public RexNode visitInputRef(RexInputRef reference) {
    return navigation(RowPattern.ALL, reference);
  }

  @Override
  public RexNode visitPatternFieldRef(RexPatternFieldRef reference) {
    return navigation(variableOf(reference), reference);
  }

  @Override
  public RexNode visitFieldAccess(RexFieldAccess access) {
    return SqlTypes.rexBuilder()
        .makeFieldAccess(access.getReferenceExpr().accept(this), access.getField().getIndex());
  }

  @Override
  public RexNode visitCall(RexCall call) {
    String name = call.getOperator().getName();
    if (call.isA(SqlKind.RUNNING) || call.isA(SqlKind.FINAL)) {
      return call.operands.get(0).accept(this);
    } else if (call.isA(SqlKind.PREV) || call.isA(SqlKind.NEXT)) {
      if (offsetOf(call) != 0) {
        throw refuse("physical offsets such as " + name, "Use a logical one, as in LAST(A.x, 1).");
      }
      return call.operands.get(0).accept(this);
    } else if (call.isA(SqlKind.FIRST) || call.isA(SqlKind.LAST)) {
      return navigate(call);
    } else if (call.getOperator() instanceof SqlAggFunction function) {
      return aggregate(function, call);
    } else if (name.equals("MATCH_ROWTIME") || name.equals("MATCH_PROCTIME")) {
      return time(name, call);
    } else if (call.isA(SqlKind.CLASSIFIER) || call.isA(SqlKind.MATCH_NUMBER)) {
      throw refuse(name + "()", "Leave it out.");
    }
    // A row that a match lacks gives nulls, even in NOT NULL columns.
    List<RexNode> operands = apply(call.operands);
    boolean nullable =
        call.getType().isNullable()
            || IntStream.range(0, operands.size())
                .anyMatch(
                    i ->
                        operands.get(i).getType().isNullable()
                            && !call.operands.get(i).getType().isNullable());
    return call.clone(
        SqlTypes.factory().createTypeWithNullability(call.getType(), nullable), operands);
  }

  private RexNode navigate(RexCall call) {
    boolean outerFirst = first;
    int outerOffset = offset;
    // The validator wraps a bare reference in LAST(..., 0), which must not undo what surrounds it.
    if (call.isA(SqlKind.FIRST) || offsetOf(call) > 0) {
      first = call.isA(SqlKind.FIRST);
      offset = offsetOf(call);
    }
    RexNode result = call.operands.get(0).accept(this);
    first = outerFirst;
    offset = outerOffset;
    return result;
  }

  private RexNode navigation(int variable, RexInputRef reference) {
    int index = scope.kept().indexOf(reference.getIndex());
    Column column = scope.input().column(index);
    DataType type = column.type().withNullable(true);
    String label =
        first || offset > 0
            ? "%s(%s%s, %s)"
                .formatted(first ? "FIRST" : "LAST", prefix(variable), column.origin(), offset)
            : prefix(variable) + column.origin();
    return add(new Term.Navigation(variable, first, offset, index, type), label, TimeKind.NONE);
  }

  private RexNode aggregate(SqlAggFunction function, RexCall call) {
    PlannedStream input = scope.input();
    Set<Integer> variables = new HashSet<>();
    List<RexNode> arguments =
        new RexShuttle() {
          @Override
          public RexNode visitPatternFieldRef(RexPatternFieldRef reference) {
            variables.add(variableOf(reference));
            return visitInputRef(reference);
          }

          @Override
          public RexNode visitInputRef(RexInputRef reference) {
            return RexInputRef.of(scope.kept().indexOf(reference.getIndex()), input.rowType());
          }
        }.apply(call.operands);
    if (variables.size() > 1) {
      throw refuse(function.getName() + " over several variables", "Aggregate each on its own.");
    }
    int variable = variables.stream().findAny().orElse(RowPattern.ALL);
    PlannedStream read = input.computing(arguments);
    AggregateSpec spec =
        AggregateCalls.spec(
            function,
            IntStream.range(0, arguments.size()).boxed().toList(),
            AggregateSpec.NO_FILTER,
            false,
            false,
            SqlTypes.of(call.getType()),
            read,
            scope.context());
    Term term =
        new Term.Aggregate(
            variable,
            scope.context().expressions().projection(arguments, input.rowType()),
            new Aggregates(List.of(spec), read.types(), false),
            spec.resultType().withNullable(true));
    return add(term, prefix(variable) + spec.label(), TimeKind.NONE);
  }

  private RexNode time(String name, RexCall call) {
    boolean processing = name.equals("MATCH_PROCTIME");
    if (!processing && !scope.eventTime()) {
      throw refuse("MATCH_ROWTIME() in processing time", "Use MATCH_PROCTIME().");
    }
    DataType type = SqlTypes.of(call.getType());
    return add(
        new Term.Time(processing, type),
        name + "()",
        processing ? TimeKind.PROCESSING : TimeKind.EVENT);
  }

  private RexNode add(Term term, String label, TimeKind time) {
    if (!terms.contains(term)) {
      terms.add(term);
      columns.add(Column.of(label, term.type(), label).withTime(time));
    }
    return new RexInputRef(terms.indexOf(term), SqlTypes.toCalcite(term.type()));
  }

  private int variableOf(RexPatternFieldRef reference) {
    if (scope.subsets().contains(reference.getAlpha())) {
      throw refuse("reading the SUBSET " + reference.getAlpha(), "Name its variables one by one.");
    }
    List<String> names =
        scope.pattern().variables().stream().map(RowPattern.Variable::name).toList();
    return names.contains(reference.getAlpha())
        ? names.indexOf(reference.getAlpha())
        : RowPattern.ALL;
  }

  private String prefix(int variable) {
    return variable == RowPattern.ALL ? "" : scope.pattern().variables().get(variable).name() + ".";
  }

  private int offsetOf(RexCall call) {
    if (call.operands.size() < 2) {
      return 0;
    }
    if (call.operands.get(1) instanceof RexLiteral literal
        && literal.getValue() instanceof BigDecimal rows
        && rows.signum() >= 0) {
      return rows.min(BigDecimal.valueOf(Integer.MAX_VALUE)).intValue();
    }
    throw refuse("this offset of " + call.getOperator().getName(), "Give a constant of 0 or more.");
  }

  private RuntimeException refuse(String what, String mend) {
    return scope.context().refuse("MATCH_RECOGNIZE does not support " + what + ". " + mend);
  }
}
