package dev.millrace.sql.translate;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.TableLookup;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.expression.RowFilter;
import dev.millrace.sql.lookup.LookupJoinOperator;
import dev.millrace.sql.lookup.Partners;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.Input;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.StateDeclaration;
import dev.millrace.sql.plan.TemporalJoin;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.rewrite.Rels;
import dev.millrace.sql.rewrite.SourceScan;
import dev.millrace.sql.stored.StateLayout;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Plans a join as of processing time, which asks the right table for each left row's partners. */
final class LookupJoins {
  /** The right side of the join, as expressions over the columns of one scan. */
  private record Side(SourceScan scan, List<RexNode> conditions, List<RexNode> columns) {
    static @Nullable Side of(RelNode rel) {
      if (rel instanceof SourceScan scan) {
        return new Side(scan, List.of(), Rels.columns(scan));
      }
      Side below = rel instanceof Filter || rel instanceof Project ? of(rel.getInput(0)) : null;
      if (below == null || (rel instanceof Project ranked && ranked.containsOver())) {
        return null;
      }
      if (rel instanceof Project project) {
        return new Side(
            below.scan,
            below.conditions,
            project.getProjects().stream().map(below::lower).toList());
      }
      List<RexNode> conditions = new ArrayList<>(below.conditions);
      conditions.add(below.lower(((Filter) rel).getCondition()));
      return new Side(below.scan, conditions, below.columns);
    }

    RexNode lower(RexNode expression) {
      return Rels.substitute(expression, columns::get);
    }
  }

  /** A physical column of the table, and what it must equal: an expression over the left row. */
  private record Key(int column, RexNode value, RexNode term) {}

  private final TemporalJoin join;
  private final PlannedStream left;
  private final Side right;
  private final InsertContext context;
  private final CatalogTable table;
  private final int leftWidth;

  private LookupJoins(TemporalJoin join, PlannedStream left, Side right, InsertContext context) {
    this.join = join;
    this.left = left;
    this.right = right;
    this.context = context;
    this.table = right.scan.source();
    this.leftWidth = left.columns().size();
  }

  /** Null if the join is of another kind, or its table cannot be looked up. */
  static @Nullable PlannedStream plan(TemporalJoin join, Sources sources, InsertContext context) {
    PlannedStream left = context.translate(join.getLeft());
    Side right = Side.of(join.getRight());
    boolean supported = join.getJoinType() == JoinRelType.INNER || isOuter(join);
    if (right == null
        || !supported
        || left.column(join.timeColumn()).time() != TimeKind.PROCESSING) {
      return null;
    }
    TableLookup lookup = sources.lookup(right.scan, context.insert());
    return lookup == null ? null : new LookupJoins(join, left, right, context).plan(lookup);
  }

  private static boolean isOuter(TemporalJoin join) {
    return join.getJoinType() == JoinRelType.LEFT;
  }

  private PlannedStream plan(TableLookup lookup) {
    List<RexNode> others = Rels.conjuncts(join.getCondition());
    List<Key> keys = keys(others);
    keys.forEach(key -> others.remove(key.term));
    List<Column> found = foundColumns();
    List<Column> columns = new ArrayList<>(left.columns());
    columns.addAll(found);
    int[] identity = left.updating() ? identity() : null;
    LookupJoinOperator.Spec spec =
        new LookupJoinOperator.Spec(
            question(lookup, keys, found),
            left.types(),
            filter(others, left.withShape(Shape.appending(columns)).rowType()),
            isOuter(join),
            identity,
            context.stateTtlMillis(join, 0));
    List<String> keyNames =
        keys.stream().map(key -> table.physicalColumns().get(key.column).name()).toList();
    String on = Expressions.describe(join.getCondition(), columns);
    String name = "LookupJoin(%s, %s, on: %s)".formatted(table.name(), join.getJoinType(), on);
    String rule =
        "%s lookup in %s on %s"
            .formatted(
                join.getJoinType(), table.name(), Expressions.origin(join.getCondition(), columns));
    for (int i = leftWidth; isOuter(join) && i < columns.size(); i++) {
      columns.set(i, columns.get(i).withType(columns.get(i).type().withNullable(true)));
    }
    Input input = identity == null ? left.forward() : left.keyedBy(identity);
    boolean atMostOne = !table.primaryKey().isEmpty() && keyNames.containsAll(table.primaryKey());
    Shape shape = new Shape(columns, left.updating(), atMostOne ? input.orderedKeys() : List.of());
    if (identity == null) {
      int node =
          context.add(name, List.of(input), shape, () -> new LookupJoinOperator(spec)).node();
      return new PlannedStream(node, shape, left.lineage().after(rule));
    }
    StateDeclaration state =
        StateDeclaration.exact(
            "lookup-" + StateIds.word(table.name()),
            left.columns(identity),
            "what was found in table %s for rows that may be retracted".formatted(table.name()),
            "(%s) for each (%s)"
                .formatted(
                    StateLayout.describe(found), StateLayout.describe(left.columns(identity))));
    return context.add(
        name,
        List.of(input),
        shape,
        state.withRule(rule).storing(() -> LookupJoinOperator.tables(found)),
        () -> new LookupJoinOperator(spec));
  }

  private List<Key> keys(List<RexNode> terms) {
    List<Key> all = new ArrayList<>();
    for (RexNode term : terms) {
      for (int side = 0; term.isA(SqlKind.EQUALS) && side < 2; side++) {
        List<RexNode> operands = ((RexCall) term).operands;
        ImmutableBitSet read = Rels.read(List.of(operands.get(side)));
        RexNode value = operands.get(1 - side);
        if (read.nextSetBit(0) >= leftWidth && Rels.read(List.of(value)).length() <= leftWidth) {
          RexNode own = right.lower(RexUtil.shift(operands.get(side), -leftWidth));
          int column = ScanConditions.physicalColumn(own, right.scan);
          if (column >= 0 && own.getType().getFamily().equals(value.getType().getFamily())) {
            all.add(new Key(column, value, term));
          }
        }
      }
    }
    // Beside another key a constant narrows little, and is cheaper to test here.
    List<Key> varying = all.stream().filter(key -> !Rels.isConstant(key.value)).toList();
    if (all.isEmpty()) {
      throw context.refuse(
          ("A lookup join needs an equality between a physical column of table '%s' and a value of"
                  + " the same type. Add one to ON, with any CAST on the other side.")
              .formatted(table.name()));
    }
    return varying.isEmpty() ? all : varying;
  }

  private List<Column> foundColumns() {
    List<Column> scanned =
        SqlTypes.fields(right.scan.getRowType()).stream()
            .map(it -> Column.of(it.name(), it.type(), table.name() + "." + it.name()))
            .toList();
    List<Field> fields = SqlTypes.fields(join.getRight().getRowType());
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                Column.of(
                    fields.get(i).name(),
                    fields.get(i).type(),
                    Expressions.origin(right.columns.get(i), scanned)))
        .toList();
  }

  private Partners.Question question(TableLookup lookup, List<Key> keys, List<Column> found) {
    // The scan may hold a computed event time, which is defined over the declared columns.
    IntFunction<RexNode> declared =
        i ->
            table.columns().get(right.scan.columns().get(i))
                    instanceof dev.millrace.sql.catalog.Column.Computed computed
                ? computed.expression()
                : new RexInputRef(
                    right.scan.columns().get(i),
                    right.scan.getRowType().getFieldList().get(i).getType());
    List<RexNode> columns =
        right.columns.stream().map(it -> Rels.substitute(it, declared)).toList();
    List<RexNode> conditions =
        right.conditions.stream().map(it -> Rels.substitute(it, declared)).toList();
    ImmutableBitSet read = Rels.read(columns).union(Rels.read(conditions));
    int[] physical =
        read.asList().stream().mapToInt(i -> ScanConditions.physicalIndex(table, i)).toArray();
    if (IntStream.of(physical).anyMatch(i -> i < 0)) {
      throw context.refuse(
          "A lookup join cannot read the metadata columns of table '%s'. Leave them out."
              .formatted(table.name()));
    }
    RelDataType row =
        SqlTypes.toCalcite(
            DataType.row(IntStream.of(physical).mapToObj(table.physicalColumns()::get).toList()));
    List<RexNode> values = keys.stream().map(Key::value).toList();
    return new Partners.Question(
        lookup,
        physical,
        keys.stream().mapToInt(Key::column).toArray(),
        values.stream().map(value -> SqlTypes.of(value.getType())).toList(),
        context.expressions().projection(values, left.rowType()),
        filter(conditions.stream().map(it -> Rels.move(it, read::indexOf)).toList(), row),
        context
            .expressions()
            .projection(columns.stream().map(it -> Rels.move(it, read::indexOf)).toList(), row),
        found.stream().map(Column::type).toList());
  }

  private @Nullable Supplier<RowFilter> filter(List<RexNode> terms, RelDataType row) {
    return terms.isEmpty()
        ? null
        : context
            .expressions()
            .filter(RexUtil.composeConjunction(SqlTypes.rexBuilder(), terms), row);
  }

  /** The columns by which a retraction finds its row. Processing time differs between the two. */
  private int[] identity() {
    return IntStream.of(Sinks.identifying(left))
        .filter(column -> left.column(column).time() != TimeKind.PROCESSING)
        .toArray();
  }
}
