package dev.millrace.sql.rewrite;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Builds relational nodes as they are asked for. Calcite's RelBuilder would simplify expressions by
 * rules that are not Flink's.
 */
public final class Rels {
  private Rels() {}

  static RexBuilder rex(RelNode rel) {
    return rel.getCluster().getRexBuilder();
  }

  static int width(RelNode rel) {
    return rel.getRowType().getFieldCount();
  }

  static RexNode column(RelNode rel, int index) {
    return RexInputRef.of(index, rel.getRowType());
  }

  /** References to all columns, in a list that can be changed. */
  public static List<RexNode> columns(RelNode rel) {
    return columns(rel, ImmutableBitSet.range(width(rel)));
  }

  static List<RexNode> columns(RelNode rel, Iterable<Integer> indexes) {
    List<RexNode> references = new ArrayList<>();
    indexes.forEach(index -> references.add(column(rel, index)));
    return references;
  }

  /** The columns that the expressions read. */
  public static ImmutableBitSet read(Iterable<? extends RexNode> expressions) {
    RelOptUtil.InputFinder finder = new RelOptUtil.InputFinder();
    expressions.forEach(expression -> expression.accept(finder));
    return finder.build();
  }

  static ImmutableBitSet read(RexNode expression) {
    return read(List.of(expression));
  }

  /** Puts other expressions in the place of column references. */
  public static RexNode substitute(RexNode expression, IntFunction<RexNode> replacement) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef reference) {
            return replacement.apply(reference.getIndex());
          }
        });
  }

  /** Points column references elsewhere. */
  public static RexNode move(RexNode expression, IntUnaryOperator target) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef reference) {
            return new RexInputRef(target.applyAsInt(reference.getIndex()), reference.getType());
          }
        });
  }

  /** The expression without casts that change only whether it may be null. */
  public static RexNode bare(RexNode expression) {
    return expression instanceof RexCall call
            && call.isA(SqlKind.CAST)
            && SqlTypeUtil.equalSansNullability(call.getType(), call.operands.get(0).getType())
        ? bare(call.operands.get(0))
        : expression;
  }

  /** Whether an expression has the same value for every row, in every run. */
  public static boolean isConstant(RexNode expression) {
    return expression instanceof RexLiteral
        || (expression instanceof RexCall call
            && call.getOperator().isDeterministic()
            && !call.getOperator().isDynamicFunction()
            && call.operands.stream().allMatch(Rels::isConstant));
  }

  static RelNode mapInputs(RelNode rel, UnaryOperator<RelNode> rewrite) {
    List<RelNode> inputs = rel.getInputs().stream().map(rewrite).toList();
    return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
  }

  static RelNode project(RelNode input, List<? extends RexNode> expressions) {
    return project(input, expressions, null, List.of());
  }

  public static RelNode project(
      RelNode input, List<? extends RexNode> expressions, @Nullable List<String> names) {
    return project(input, expressions, names, List.of());
  }

  /** Without names, references keep theirs. */
  static RelNode project(
      RelNode input,
      List<? extends RexNode> expressions,
      @Nullable List<String> names,
      List<RelHint> hints) {
    List<RexNode> fitted = expressions.stream().map(each -> fit(each, input)).toList();
    List<String> given =
        names != null
            ? names
            : fitted.stream()
                .map(
                    each ->
                        bare(each) instanceof RexInputRef reference
                            ? input.getRowType().getFieldNames().get(reference.getIndex())
                            : "expr")
                .toList();
    RelDataType type =
        RexUtil.createStructType(
            input.getCluster().getTypeFactory(), fitted, given, SqlValidatorUtil.EXPR_SUGGESTER);
    if (RexUtil.isIdentity(fitted, input.getRowType())
        && type.getFieldNames().equals(input.getRowType().getFieldNames())) {
      return input;
    }
    return new LogicalProject(
        input.getCluster(), input.getTraitSet(), hints, input, fitted, type, Set.of());
  }

  /** The given columns only. */
  static RelNode keep(RelNode input, Iterable<Integer> indexes) {
    return project(input, columns(input, indexes));
  }

  /** The expressions, under the names and cast to the types of a row. */
  static RelNode projectAs(RelNode input, List<? extends RexNode> expressions, RelDataType row) {
    return project(
        input,
        IntStream.range(0, expressions.size())
            .mapToObj(
                i ->
                    cast(
                        rex(input),
                        fit(expressions.get(i), input),
                        row.getFieldList().get(i).getType()))
            .toList(),
        row.getFieldNames());
  }

  static RelNode castTo(RelNode input, RelDataType row) {
    return projectAs(input, columns(input).subList(0, row.getFieldCount()), row);
  }

  public static RexNode cast(RexBuilder rex, RexNode value, RelDataType type) {
    return value.getType().equals(type) ? value : rex.makeAbstractCast(type, value, false);
  }

  static RelNode filter(RelNode input, List<RexNode> conjuncts) {
    RexNode condition = and(rex(input), conjuncts);
    return condition.isAlwaysTrue()
        ? input
        : new LogicalFilter(
            input.getCluster(),
            input.getTraitSet(),
            List.of(),
            input,
            fit(condition, input),
            ImmutableSet.of());
  }

  /** Keeps the other terms beside a FALSE, since a ranking or an interval join is made of them. */
  static RexNode and(RexBuilder rex, List<RexNode> conjuncts) {
    List<RexNode> terms =
        RexUtil.flattenAnd(conjuncts).stream()
            .filter(term -> !term.isAlwaysTrue())
            .distinct()
            .toList();
    return terms.size() > 1
        ? rex.makeCall(SqlStdOperatorTable.AND, terms)
        : RexUtil.composeConjunction(rex, terms);
  }

  /** The terms of an AND, in order. Unlike Calcite's, it leaves negations as they are. */
  public static List<RexNode> conjuncts(RexNode condition) {
    return new ArrayList<>(RexUtil.flattenAnd(List.of(condition)));
  }

  static Join join(RelNode left, RelNode right, List<RexNode> conjuncts, JoinRelType type) {
    return LogicalJoin.create(
        left, right, List.of(), joinCondition(left, right, conjuncts), Set.of(), type);
  }

  /** A join like the given one. */
  static Join rejoin(
      Join join, RelNode left, RelNode right, List<RexNode> conjuncts, JoinRelType type) {
    return join.copy(
        join.getTraitSet(), joinCondition(left, right, conjuncts), left, right, type, false);
  }

  static RexNode joinCondition(RelNode left, RelNode right, List<RexNode> conjuncts) {
    int leftWidth = width(left);
    return substitute(
        and(rex(left), conjuncts),
        index ->
            index < leftWidth
                ? column(left, index)
                : new RexInputRef(index, column(right, index - leftWidth).getType()));
  }

  /** Gives references the nullability of this input's columns, which outer joins change. */
  private static RexNode fit(RexNode expression, RelNode input) {
    return substitute(expression, index -> column(input, index));
  }
}
