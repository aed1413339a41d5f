package dev.millrace.sql.translate;

import dev.millrace.sql.basic.CalcOperator;
import dev.millrace.sql.expression.ExpressionCompiler;
import dev.millrace.sql.expression.Projection;
import dev.millrace.sql.expression.RowFilter;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Digests;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.Lineage;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.rewrite.Rels;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Plans filters and projections, and follows what is known of a stream through them. */
final class Calculations {
  private static final int LONGEST_STEP = 200;

  /** A node that only filters and picks columns, so the next one can do its work too. */
  private record Selection(PlannedStream input, @Nullable RexNode condition, List<Integer> picks) {}

  private final Draft draft;
  private final ExpressionCompiler compiler;
  private final Map<Integer, Selection> selections = new HashMap<>();

  Calculations(Draft draft, ExpressionCompiler compiler) {
    this.draft = draft;
    this.compiler = compiler;
  }

  PlannedStream add(
      PlannedStream input,
      @Nullable RexNode condition,
      List<? extends RexNode> projections,
      List<String> names) {
    List<Column> columns =
        IntStream.range(0, projections.size())
            .mapToObj(i -> column(projections.get(i), names.get(i), input))
            .toList();
    List<RexNode> bare = projections.stream().map(Rels::bare).toList();
    Shape shape = new Shape(columns, input.updating(), uniqueKeys(input, picks(bare)));
    Lineage lineage = input.lineage();
    for (RexNode term : condition == null ? List.<RexNode>of() : Rels.conjuncts(condition)) {
      String step = "WHERE " + Expressions.origin(term, input.columns());
      lineage = lineage.after(Digests.abbreviate(step, LONGEST_STEP));
    }
    return new PlannedStream(node(input, condition, bare, names), shape, lineage);
  }

  private int node(
      PlannedStream input,
      @Nullable RexNode condition,
      List<RexNode> projections,
      List<String> names) {
    List<Integer> picks = picks(projections);
    if (condition == null && picks.equals(ImmutableBitSet.range(input.columns().size()).asList())) {
      return input.node();
    }
    Selection below = selections.get(input.node());
    if (below != null && (below.condition == null || condition == null)) {
      return node(
          below.input,
          condition == null ? below.condition : Rels.move(condition, below.picks::get),
          projections.stream().map(each -> Rels.move(each, below.picks::get)).toList(),
          names);
    }
    ImmutableBitSet read = Rels.read(projections);
    int[] inputs = read.toArray();
    RelDataType readType = input.withShape(Shape.appending(input.columns(inputs))).rowType();
    Supplier<RowFilter> filter =
        condition == null ? null : compiler.filter(condition, input.rowType());
    Supplier<Projection> projection =
        compiler.projection(
            projections.stream().map(each -> Rels.move(each, read::indexOf)).toList(), readType);
    int node =
        draft.add(
            name(input, condition, projections, names),
            List.of(input.forward()),
            null,
            InsertContext.transform(
                () ->
                    new CalcOperator(
                        filter == null ? null : filter.get(), inputs, projection.get())));
    if (!picks.contains(-1)) {
      selections.put(node, new Selection(input, condition, picks));
    }
    return node;
  }

  /** For each expression, the column that it is, or -1. */
  private static List<Integer> picks(List<RexNode> projections) {
    return projections.stream()
        .map(each -> each instanceof RexInputRef column ? column.getIndex() : -1)
        .toList();
  }

  private static Column column(RexNode expression, String name, PlannedStream input) {
    RexNode bare = Rels.bare(expression);
    if (bare instanceof RexInputRef reference) {
      Column same =
          input
              .column(reference.getIndex())
              .withName(name)
              .withType(SqlTypes.of(expression.getType()));
      return castsToOwnType(expression) ? same.withTime(TimeKind.NONE) : same;
    }
    Column computed =
        Column.of(
            name, SqlTypes.of(expression.getType()), Expressions.origin(bare, input.columns()));
    return bare instanceof RexCall call && call.getOperator().getName().equals("PROCTIME")
        ? computed.withTime(TimeKind.PROCESSING)
        : computed;
  }

  /** Such a cast is how users make an ordinary timestamp of a time attribute. */
  private static boolean castsToOwnType(RexNode casts) {
    return casts instanceof RexCall cast
        && (cast.getType().equals(cast.operands.get(0).getType())
            || castsToOwnType(cast.operands.get(0)));
  }

  private static List<ImmutableBitSet> uniqueKeys(PlannedStream input, List<Integer> picks) {
    return input.uniqueKeys().stream()
        .filter(key -> picks.containsAll(key.asList()))
        .map(key -> ImmutableBitSet.of(key.asList().stream().map(picks::indexOf).toList()))
        .toList();
  }

  private static String name(
      PlannedStream input,
      @Nullable RexNode condition,
      List<RexNode> projections,
      List<String> names) {
    List<String> items = new ArrayList<>();
    for (int i = 0; i < projections.size(); i++) {
      String text = Expressions.describe(projections.get(i), input.columns());
      boolean madeUp = names.get(i).matches("(?i)(expr|\\$f)\\$?\\d*");
      items.add(madeUp || text.equals(names.get(i)) ? text : text + " AS " + names.get(i));
    }
    String select = "Select(" + String.join(", ", items) + ")";
    return condition == null
        ? select
        : "Where(" + Expressions.describe(condition, input.columns()) + ") " + select;
  }
}
