package dev.millrace.sql.aggregate;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.aggregate.function.AggregateSpec;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.function.FunctionTable;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.StateDeclaration;
import dev.millrace.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The steps around an aggregating operator, with or without windows: arranging its input as an
 * {@link AggregateLayout}, declaring its state, and arranging its output as the query wants it.
 */
public final class AggregatePlan {
  /** As the time column: there is none. */
  public static final int NO_TIME = -1;

  private static final String SET_NUMBER = "grouping set";

  private final Aggregate rel;
  private final PlannedStream input;
  private final PlanContext context;
  private final GroupingSets grouping;
  private final int keyCount;

  // The input's columns that follow the keys, and the calls as they refer to the input.
  private final List<Integer> carried = new ArrayList<>();
  private final List<AggregateSpec> calls;
  private final Aggregates aggregates;
  private PlannedStream arranged;
  private boolean combined;

  /**
   * Arranges the input.
   *
   * @param keys the rel's group keys, apart from those that the operator makes itself
   * @param timeColumn a column to put right after the keys, or {@link #NO_TIME}
   */
  public AggregatePlan(
      Aggregate rel,
      PlannedStream input,
      ImmutableBitSet keys,
      int timeColumn,
      PlanContext context) {
    this.rel = rel;
    this.input = input;
    this.context = context;
    grouping = GroupingSets.of(rel, keys, input);
    keyCount = grouping.keys().size() + (grouping.expands() ? 1 : 0);
    if (timeColumn != NO_TIME) {
      carried.add(timeColumn);
    }
    calls =
        rel.getAggCallList().stream()
            .filter(AggregatePlan::accumulates)
            .map(this::spec)
            .distinct()
            .toList();
    List<AggregateSpec> moved = calls.stream().map(call -> call.onColumns(this::carry)).toList();
    arranged = grouping.expands() ? expand(arrange()) : arrange();
    aggregates = new Aggregates(moved, arranged.types(), input.updating());
  }

  private static boolean accumulates(AggregateCall call) {
    return !GroupingSets.isGroupingCall(call)
        && call.getAggregation().getKind() != SqlKind.LITERAL_AGG;
  }

  private AggregateSpec spec(AggregateCall call) {
    if (!call.getCollation().getFieldCollations().isEmpty() || call.distinctKeys != null) {
      throw context.refuse(
          call.getAggregation().getName()
              + " aggregates rows in order of arrival. Remove its ORDER BY or WITHIN clause.");
    }
    AggregateSpec spec =
        AggregateCalls.spec(
            call.getAggregation(),
            call.getArgList(),
            call.filterArg,
            call.isDistinct(),
            call.ignoreNulls(),
            SqlTypes.of(call.getType()),
            input,
            context);
    return takesJson(call) ? spec.takingJson() : spec;
  }

  private boolean takesJson(AggregateCall call) {
    List<Integer> arguments = call.getArgList();
    return call.getAggregation().getName().startsWith("JSON_")
        && rel.getInput() instanceof Project project
        && FunctionTable.givesJson(project.getProjects().get(arguments.get(arguments.size() - 1)));
  }

  /** Where a column of the input stands once it is arranged. */
  private int carry(int column) {
    if (!grouping.expands() && grouping.keys().contains(column)) {
      return grouping.keys().indexOf(column);
    }
    if (!carried.contains(column)) {
      carried.add(column);
    }
    return keyCount + carried.indexOf(column);
  }

  private PlannedStream arrange() {
    List<RexNode> projections = new ArrayList<>();
    List<String> names = new ArrayList<>();
    List<Integer> columns = new ArrayList<>(grouping.keys());
    columns.addAll(carried);
    for (int column : columns) {
      projections.add(reference(input, column));
      names.add(input.column(column).name());
    }
    if (grouping.expands()) {
      projections.add(keyCount - 1, SqlTypes.rexBuilder().makeBigintLiteral(BigDecimal.ZERO));
      names.add(keyCount - 1, SET_NUMBER);
    }
    return context.calculate(input, null, projections, names);
  }

  private PlannedStream expand(PlannedStream stream) {
    List<Column> columns = new ArrayList<>(stream.columns());
    List<ImmutableBitSet> sets = grouping.keyPositions();
    for (int key = 0; key < keyCount - 1; key++) {
      int position = key;
      if (!sets.stream().allMatch(set -> set.get(position))) {
        columns.set(key, columns.get(key).withType(columns.get(key).type().withNullable(true)));
      }
    }
    columns.set(
        keyCount - 1, Column.of(SET_NUMBER, DataType.BIGINT.withNullable(false), SET_NUMBER));
    List<DataType> keyTypes = stream.types().subList(0, keyCount - 1);
    return context.add(
        "Expand(grouping sets: " + sets.size() + ")",
        List.of(stream.forward()),
        new Shape(columns, stream.updating(), List.of()),
        () -> new ExpandOperator(keyTypes, sets));
  }

  /** Aggregates before the shuffle, if the functions allow it. */
  public void combine(Supplier<? extends Scopes> scopes) {
    if (!aggregates.isCombinable()) {
      return;
    }
    AggregateLayout before = layout();
    List<Column> columns = new ArrayList<>(arranged.columns());
    for (int i = keyCount; i < columns.size(); i++) {
      columns.set(i, columns.get(i).withType(columns.get(i).type().withNullable(true)));
    }
    columns.add(Column.of("partial", DataType.BYTES, "partial aggregates"));
    arranged =
        context.add(
            "Combine",
            List.of(arranged.forward()),
            Shape.appending(columns),
            () -> new CombineOperator(before, scopes.get()));
    combined = true;
  }

  public AggregateLayout layout() {
    return new AggregateLayout(keyCount, aggregates, combined);
  }

  /** The operator's input. */
  public PlannedStream arranged() {
    return arranged;
  }

  /** The columns that the operator's output starts with: the keys, then the results. */
  public List<Column> keysAndResults() {
    List<Column> columns = new ArrayList<>();
    keyColumns().forEach(key -> columns.add(key.plain()));
    calls.forEach(call -> columns.add(Column.of(call.label(), call.resultType(), call.label())));
    return columns;
  }

  private List<Column> keyColumns() {
    return arranged.columns().subList(0, keyCount);
  }

  /** Where a group key of the rel stands in the operator's input and output. */
  public int keyPosition(int inputColumn) {
    return grouping.keys().indexOf(inputColumn);
  }

  /** The keys and calls, for plans. */
  public String summary() {
    String labels = calls.stream().map(AggregateSpec::label).collect(Collectors.joining(", "));
    return "by: " + Expressions.names(keyColumns()) + (labels.isEmpty() ? "" : "; " + labels);
  }

  /** Declares the state. The windows are described in the user's terms; empty if there are none. */
  public StateDeclaration state(String kind, String windows) {
    String within = windows.isEmpty() ? "" : " in " + windows;
    AggregateSchema schema = AggregateSchema.of(grouping.describe(input) + within, aggregates);
    String subject = keyCount == 0 ? "all rows" : "each " + Expressions.names(keyColumns());
    return StateDeclaration.of(
        kind, keyColumns(), "aggregates of " + subject + within, schema.text(), schema::check);
  }

  /**
   * Arranges the operator's output as the rel's columns.
   *
   * @param madeKeys for each group key that the operator makes itself, its place in the output
   */
  public PlannedStream finish(PlannedStream output, Map<Integer, Integer> madeKeys) {
    List<RexNode> projections = new ArrayList<>();
    for (int key : rel.getGroupSet()) {
      projections.add(reference(output, madeKeys.getOrDefault(key, keyPosition(key))));
    }
    for (AggregateCall call : rel.getAggCallList()) {
      if (accumulates(call)) {
        projections.add(reference(output, keyCount + calls.indexOf(spec(call))));
      } else if (GroupingSets.isGroupingCall(call)) {
        projections.add(grouping.value(call, keyCount - 1));
      } else {
        projections.add(call.rexList.get(0));
      }
    }
    return context.calculate(output, null, projections, rel.getRowType().getFieldNames());
  }

  private static RexNode reference(PlannedStream stream, int column) {
    return new RexInputRef(column, SqlTypes.toCalcite(stream.column(column).type()));
  }
}
