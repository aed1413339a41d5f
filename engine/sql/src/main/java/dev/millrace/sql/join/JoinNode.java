package dev.millrace.sql.join;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.Input;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.stored.StateLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;

/** What the plan and the state's schema say about a join, whatever its kind. */
record JoinNode(JoinTerms terms, JoinSpec spec) {
  Input input(int index) {
    return terms.stream(index).keyedBy(terms.keyColumns(index));
  }

  StateLayout layout() {
    boolean updating = terms.left().updating() || terms.right().updating();
    return StateLayout.of(spec.left().layout(), spec.right().layout())
        .with("join type", terms.type().name())
        .with("key", terms.describeKeys())
        .with("left input", terms.left().updating() ? "updating" : "append-only")
        .with("right input", terms.right().updating() ? "updating" : "append-only")
        // A retraction has to find the same partners as its row did.
        .with("condition on updating rows", updating ? terms.condition() : "");
  }

  /**
   * The result's columns.
   *
   * @param marks given a column and its input, keeps the time and window marks that still hold
   */
  List<Column> columns(BiFunction<Column, Integer, Column> marks) {
    List<Column> all = terms.columns();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < (terms.type().emitsPairs() ? all.size() : terms.leftWidth()); i++) {
      int input = i < terms.leftWidth() ? 0 : 1;
      Column column = marks.apply(all.get(i), input);
      columns.add(isPadded(input) ? column.withType(column.type().withNullable(true)) : column);
    }
    return columns;
  }

  boolean isPadded(int input) {
    return terms.type().emitsPairs() && terms.type().preserves(1 - input);
  }

  /** A row stays unique if it meets at most one partner, and a pair is if both of its rows are. */
  List<ImmutableBitSet> uniqueKeys() {
    List<ImmutableBitSet> left = input(0).orderedKeys();
    if (!terms.type().emitsPairs()) {
      return left;
    }
    List<ImmutableBitSet> right =
        input(1).orderedKeys().stream().map(key -> key.shift(terms.leftWidth())).toList();
    List<ImmutableBitSet> keys = new ArrayList<>();
    if (isUniqueOnKey(1) && !isPadded(0)) {
      keys.addAll(left);
    }
    if (isUniqueOnKey(0) && !isPadded(1)) {
      keys.addAll(right);
    }
    if (keys.isEmpty() && terms.type() != JoinType.FULL && !left.isEmpty() && !right.isEmpty()) {
      keys.add(left.get(0).union(right.get(0)));
    }
    return keys;
  }

  /**
   * @param name the operator as plans print it
   * @param kind the operator as its state's id and description name it
   */
  PlannedStream add(
      PlanContext context,
      String name,
      String kind,
      StateLayout layout,
      Shape shape,
      Supplier<? extends Operator> operator) {
    List<Column> columns = terms.columns().stream().map(JoinNode::qualified).toList();
    String condition =
        Stream.concat(terms.keys().stream().map(JoinTerms.Key::term), terms.others().stream())
            .map(term -> Expressions.describe(term, columns))
            .collect(Collectors.joining(" AND "));
    String on = condition.isEmpty() ? "TRUE" : condition;
    List<Column> keys = new ArrayList<>(terms.left().columns(terms.keyColumns(0)));
    keys.addAll(terms.right().columns(terms.keyColumns(1)));
    return context.add(
        "%s(%s, on: %s)".formatted(name, terms.type(), on),
        List.of(input(0), input(1)),
        shape,
        layout
            .declare(kind, keys, "the rows of the %s on %s".formatted(kind.replace('-', ' '), on))
            .storing(
                terms.left().columns(terms.keyColumns(0)),
                () -> new JoinLayouts(terms, spec).of(kind))
            .withRule(
                "%s %s on %s and %s"
                    .formatted(terms.type(), kind, terms.describeKeys(), terms.condition())),
        operator);
  }

  /** Two inputs often share names, and a computed key has none of the user's. */
  private static Column qualified(Column column) {
    boolean clearer =
        column.origin().endsWith("." + column.name()) || column.name().startsWith("$");
    return clearer ? column.withName(column.origin()) : column;
  }

  private boolean isUniqueOnKey(int input) {
    ImmutableBitSet key = ImmutableBitSet.of(terms.keyColumns(input));
    return terms.stream(input).uniqueKeys().stream().anyMatch(key::contains);
  }
}
