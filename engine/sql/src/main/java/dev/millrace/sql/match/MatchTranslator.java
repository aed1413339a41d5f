package dev.millrace.sql.match;

import dev.millrace.sql.ordered.TimeOrder;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Translator;
import dev.millrace.sql.sort.SortColumn;
import dev.millrace.sql.sort.SortKeys;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.StateLayout;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexPatternFieldRef;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/** Plans MATCH_RECOGNIZE. */
public final class MatchTranslator implements Translator {
  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    if (!(rel instanceof Match match)) {
      return null;
    }
    List<Integer> kept = readColumns(match);
    PlannedStream whole = context.translate(match.getInput());
    PlannedStream input =
        context.calculate(
            whole,
            null,
            kept.stream().map(index -> RexInputRef.of(index, whole.rowType())).toList(),
            kept.stream().map(index -> whole.column(index).name()).toList());
    if (input.updating()) {
      throw context.refuse(
          "MATCH_RECOGNIZE cannot read updates and deletes. Give it an input that only inserts.");
    }
    TimeOrder order = orderOf(match, input, kept, context);
    RowPattern pattern = PatternReader.read(match, context);
    TermFinder.Scope scope =
        new TermFinder.Scope(
            input, kept, pattern, match.getSubsets().keySet(), order.isEventTime(), context);
    return add(match, scope, order);
  }

  private static PlannedStream add(Match match, TermFinder.Scope scope, TimeOrder order) {
    PlanContext context = scope.context();
    PlannedStream input = scope.input();
    RowPattern pattern = scope.pattern();
    int[] partition = order.partition().stream().mapToInt(Integer::intValue).toArray();
    List<Column> keys = input.columns(partition);
    RowLayout rows = RowLayout.of("matched", input.columns());
    StateLayout layout = layoutOf(rows, keys, order, scope);

    List<MatchProgram.Definition> definitions = new ArrayList<>();
    for (RowPattern.Variable variable : pattern.variables()) {
      TermFinder finder = new TermFinder(scope);
      RexNode written = match.getPatternDefinitions().get(variable.name());
      RexNode condition =
          written == null ? SqlTypes.rexBuilder().makeLiteral(true) : written.accept(finder);
      definitions.add(
          new MatchProgram.Definition(
              finder.terms(), context.expressions().filter(condition, finder.rowType())));
      layout =
          layout.with(
              "definition of " + variable.name(), Expressions.origin(condition, finder.columns()));
    }

    TermFinder finder = new TermFinder(scope);
    List<RexNode> outputs = finder.apply(outputsOf(match));
    MatchProgram program = new MatchProgram(pattern, definitions, finder.terms());
    PlannedStream terms =
        context.add(
            "Match(by: %s, pattern: %s)".formatted(Expressions.names(keys), pattern.sequence()),
            List.of(input.keyedBy(partition)),
            Shape.appending(finder.columns()),
            layout
                .declare("match", keys, "the partial matches of " + pattern.sequence())
                .storing(() -> MatchOperator.tablesFor(input.columns())),
            () -> new MatchOperator(order, program, rows));
    return context.calculate(terms, null, outputs, match.getRowType().getFieldNames());
  }

  /** The partition keys and the measures, in the order and with the types of the match's row. */
  private static List<RexNode> outputsOf(Match match) {
    List<RexNode> outputs = new ArrayList<>();
    int keyCount = match.getRowType().getFieldCount() - match.getMeasures().size();
    for (RelDataTypeField field : match.getRowType().getFieldList().subList(0, keyCount)) {
      int column = match.getInput().getRowType().getFieldNames().indexOf(field.getName());
      int known = column >= 0 ? column : match.getPartitionKeys().nth(field.getIndex());
      outputs.add(RexInputRef.of(known, match.getInput().getRowType()));
    }
    outputs.addAll(match.getMeasures().values());
    return outputs;
  }

  private static StateLayout layoutOf(
      RowLayout rows, List<Column> keys, TimeOrder order, TermFinder.Scope scope) {
    PlannedStream input = scope.input();
    String ties =
        order.ties().stream()
            .map(
                tie ->
                    ", "
                        + StateLayout.describe(List.of(input.column(tie.column())))
                        + (tie.descending() ? " DESC" : "")
                        + (tie.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
            .collect(Collectors.joining());
    String time = order.isEventTime() ? input.column(order.timeColumn()).origin() : "PROCTIME()";
    RowPattern pattern = scope.pattern();
    return StateLayout.of(rows)
        .with("PARTITION BY", StateLayout.describe(keys))
        .with("ORDER BY", time + ties)
        .with("PATTERN", pattern.sequence())
        .with("WITHIN", pattern.withinMillis() == 0 ? "" : pattern.withinMillis() + " ms");
  }

  private static TimeOrder orderOf(
      Match match, PlannedStream input, List<Integer> kept, PlanContext context) {
    List<SortColumn> order = new ArrayList<>();
    for (RelFieldCollation key : match.getOrderKeys().getFieldCollations()) {
      int index = kept.indexOf(key.getFieldIndex());
      Column column = input.column(index);
      if (!SortKeys.isOrderable(column.type())) {
        throw context.refuse(
            "MATCH_RECOGNIZE cannot be ordered by %s, since %s has no order."
                .formatted(column.name(), column.type()));
      }
      order.add(
          new SortColumn(
              index,
              key.direction.isDescending(),
              key.nullDirection == RelFieldCollation.NullDirection.FIRST));
    }
    TimeKind time = order.isEmpty() ? TimeKind.NONE : input.column(order.get(0).column()).time();
    if (time == TimeKind.NONE || order.get(0).descending()) {
      throw context.refuse(
          "The ORDER BY of MATCH_RECOGNIZE must begin with a time attribute in ascending order:"
              + " a rowtime column with a WATERMARK, or a PROCTIME() column.");
    }
    return new TimeOrder(
        input.types(),
        match.getPartitionKeys().asList().stream().map(kept::indexOf).toList(),
        time == TimeKind.EVENT ? order.get(0).column() : TimeOrder.PROCESSING_TIME,
        order.subList(1, order.size()));
  }

  private static List<Integer> readColumns(Match match) {
    Set<Integer> read = new TreeSet<>(match.getPartitionKeys().asList());
    read.addAll(match.getOrderKeys().getKeys());
    RexShuttle finder =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef reference) {
            read.add(reference.getIndex());
            return reference;
          }

          @Override
          public RexNode visitPatternFieldRef(RexPatternFieldRef reference) {
            return visitInputRef(reference);
          }
        };
    match.getMeasures().values().forEach(finder::apply);
    match.getPatternDefinitions().values().forEach(finder::apply);
    return List.copyOf(read);
  }
}
