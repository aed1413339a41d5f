package dev.millrace.sql.validate;

import dev.millrace.api.RefusedException;
import dev.millrace.sql.catalog.WindowCall;
import dev.millrace.sql.catalog.WindowCall.Kind;
import dev.millrace.sql.catalog.WindowFunctions;
import dev.millrace.sql.expression.ExpressionCompiler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Replaces {@link WindowMarker}s by the window table function that they stand for. */
final class WindowPlans {
  private final ExpressionCompiler constants;

  WindowPlans(ExpressionCompiler constants) {
    this.constants = constants;
  }

  /** The marker's operands after its lengths are SESSION's keys, or another window's offset. */
  RelNode tableFunction(RelNode input, RexCall marker) {
    List<RexNode> operands = marker.getOperands();
    boolean session = kindOf(marker) == Kind.SESSION;
    return scan(input, marker, session ? operands.subList(2, operands.size()) : List.of());
  }

  /** Puts the window under an aggregate that groups by markers; returns any other unchanged. */
  RelNode groupWindow(Aggregate aggregate) {
    if (!(aggregate.getInput() instanceof Project project)) {
      return aggregate;
    }
    List<RexNode> keys =
        aggregate.getGroupSet().asList().stream().map(project.getProjects()::get).toList();
    RexCall marker = (RexCall) keys.stream().filter(WindowPlans::isMarker).findAny().orElse(null);
    if (marker == null) {
      return aggregate;
    }
    List<RexNode> sessionKeys =
        keys.stream().filter(key -> kindOf(marker) == Kind.SESSION && !isMarker(key)).toList();
    RelNode scan = scan(project.getInput(), marker, sessionKeys);
    int firstBound = scan.getRowType().getFieldCount() - WindowMarker.Part.values().length;
    RexBuilder rex = scan.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>();
    for (RexNode column : project.getProjects()) {
      columns.add(
          column instanceof RexCall call && call.getOperator() instanceof WindowMarker bound
              ? rex.makeInputRef(scan, firstBound + bound.part.ordinal())
              : column);
    }
    RelNode windowed = project.copy(project.getTraitSet(), scan, columns, project.getRowType());
    return aggregate.copy(aggregate.getTraitSet(), List.of(windowed));
  }

  private RelNode scan(RelNode input, RexCall marker, List<RexNode> keys) {
    Kind kind = kindOf(marker);
    List<RexNode> operands = marker.getOperands();
    RexNode time = operands.get(0);
    if (!SqlTypeUtil.isTimestamp(time.getType())) {
      String name =
          time instanceof RexInputRef column
              ? "'" + input.getRowType().getFieldNames().get(column.getIndex()) + "'"
              : "an expression";
      throw new RefusedException(
          ("%s is given %s as its time, which is no timestamp. Use a TIMESTAMP(3) or"
                  + " TIMESTAMP_LTZ(3) column that has a WATERMARK, or a PROCTIME() column.")
              .formatted(kind, name));
    }
    int lengths = WindowMarker.lengths(kind);
    long step = millis(kind, operands.get(1));
    long size = millis(kind, operands.get(lengths));
    if (step <= 0 || size <= 0) {
      throw new RefusedException("A length of " + kind + " is not above zero. Give one that is.");
    }
    boolean shifted = kind != Kind.SESSION && operands.size() > lengths + 1;
    long offset = shifted ? millis(kind, operands.get(lengths + 1)) : 0;

    List<RexNode> columns =
        new ArrayList<>(input.getCluster().getRexBuilder().identityProjects(input.getRowType()));
    int timeColumn = columnOf(time, columns);
    List<Integer> keyColumns = keys.stream().map(key -> columnOf(key, columns)).toList();
    RelNode source = input;
    if (columns.size() > input.getRowType().getFieldCount()) {
      List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
      names.addAll(Collections.nCopies(columns.size() - names.size(), "window_argument"));
      source = LogicalProject.create(input, List.of(), columns, names, Set.of());
    }
    return WindowFunctions.scan(
        source, new WindowCall(kind, timeColumn, size, step, offset, keyColumns));
  }

  private long millis(Kind kind, RexNode length) {
    if (length.getType().getSqlTypeName().getFamily() == SqlTypeFamily.INTERVAL_DAY_TIME
        && RelOptUtil.InputFinder.bits(length).isEmpty()
        && constants.constant(length) instanceof Long millis) {
      return millis;
    }
    throw new RefusedException(
        "A length of "
            + kind
            + " is not a constant interval of days, hours, minutes or seconds. Write it like"
            + " INTERVAL '5' MINUTE; months and years vary in length.");
  }

  /** The index of an expression among the columns, which it joins if it is not there. */
  private static int columnOf(RexNode expression, List<RexNode> columns) {
    if (!columns.contains(expression)) {
      columns.add(expression);
    }
    return columns.indexOf(expression);
  }

  private static boolean isMarker(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof WindowMarker;
  }

  private static Kind kindOf(RexCall marker) {
    return ((WindowMarker) marker.getOperator()).window;
  }
}
