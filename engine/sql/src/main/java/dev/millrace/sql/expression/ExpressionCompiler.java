package dev.millrace.sql.expression;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.row.Layout;
import dev.millrace.sql.function.FunctionTable;
import dev.millrace.sql.function.body.ValueException;
import dev.millrace.sql.function.term.Interpreter;
import dev.millrace.sql.function.term.Term;
import dev.millrace.sql.function.term.Terms;
import dev.millrace.sql.type.Literals;
import dev.millrace.sql.type.SqlTypes;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Turns expressions into loops over batches. Whatever is unsupported is refused at once. */
public final class ExpressionCompiler {
  /** The most distinct operations in one expression; a Java class could not hold many more. */
  public static final int MAX_TERMS = 8000;

  /** Compiling takes longer than in proportion to a class's size, so outputs are spread. */
  private static final int TERMS_PER_LOOP = 400;

  private final ZoneId zone;

  public ExpressionCompiler(ZoneId zone) {
    this.zone = zone;
  }

  /** Compiles all that this process has planned, which otherwise waits until a task starts. */
  public static void compileAhead() {
    CompiledLoop.compileAll();
  }

  /** Columns that pass through are shared, and if all do, no code is generated. */
  public Supplier<Projection> projection(List<? extends RexNode> expressions, RelDataType input) {
    Lowering lowering = new Lowering(zone);
    int[] sources = new int[expressions.size()];
    Map<Term, Integer> numbers = new HashMap<>();
    List<Term> terms = new ArrayList<>();
    List<RexNode> computed = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      Term term = lower(lowering, expressions.get(i), input);
      if (term.form() != Term.Form.COLUMN && numbers.putIfAbsent(term, terms.size()) == null) {
        terms.add(term);
        computed.add(expressions.get(i));
      }
      Integer number = numbers.get(term);
      sources[i] = number == null ? term.column() : -1 - number;
    }
    if (terms.isEmpty()) {
      return () -> batch -> batch.project(sources);
    }
    List<CompiledProjection.Part> parts = parts(terms, computed, input);
    return () -> new CompiledProjection(parts, sources);
  }

  public Supplier<RowFilter> filter(RexNode condition, RelDataType input) {
    Term term = Terms.adapt(lower(new Lowering(zone), condition, input), boolean.class);
    CompiledLoop code = new CompiledLoop(LoopSource.selecting(term), List.of(condition), input);
    return () -> new CompiledFilter(code);
  }

  /** The boxed value of an expression that reads no column. */
  public @Nullable Object constant(RexNode expression) {
    RelDataType nothing = SqlTypes.factory().builder().build();
    try {
      return Interpreter.evaluate(
          Terms.adapt(lower(new Lowering(zone), expression, nothing), Object.class), null);
    } catch (ValueException e) {
      throw refusal(expression, nothing, e.getMessage());
    }
  }

  /** Folds constants for Calcite's simplifier. What fails, or has no literal, stays as it is. */
  public RexExecutor executor() {
    return (builder, expressions, reduced) ->
        expressions.forEach(expression -> reduced.add(reduce(builder, expression)));
  }

  private RexNode reduce(RexBuilder builder, RexNode expression) {
    if (FunctionTable.givesJson(expression)) {
      return expression;
    }
    try {
      Term term = Terms.adapt(new Lowering(zone).lower(expression).term(), Object.class);
      RexNode literal =
          term.isConstant() ? Literals.literal(builder, term.value(), expression.getType()) : null;
      return literal == null ? expression : literal;
    } catch (ValueException | RefusedException e) {
      return expression;
    }
  }

  private static Term lower(Lowering lowering, RexNode expression, RelDataType input) {
    Term term;
    try {
      term = lowering.lower(expression).term();
    } catch (ValueException e) {
      throw refusal(expression, input, e.getMessage());
    }
    Set<Term> distinct = new HashSet<>();
    collect(term, distinct);
    if (distinct.size() > MAX_TERMS) {
      throw refusal(
          expression, input, "it has over " + MAX_TERMS + " parts; split it into several columns");
    }
    return term;
  }

  private static List<CompiledProjection.Part> parts(
      List<Term> terms, List<RexNode> expressions, RelDataType input) {
    List<CompiledProjection.Part> parts = new ArrayList<>();
    Set<Term> distinct = new HashSet<>();
    int from = 0;
    for (int to = 1; to <= terms.size(); to++) {
      collect(terms.get(to - 1), distinct);
      if (to == terms.size() || distinct.size() >= TERMS_PER_LOOP) {
        List<RexNode> own = expressions.subList(from, to);
        List<Layout> layouts = own.stream().map(e -> SqlTypes.of(e.getType()).layout()).toList();
        LoopSource source = LoopSource.projecting(terms.subList(from, to));
        parts.add(new CompiledProjection.Part(new CompiledLoop(source, own, input), layouts));
        distinct.clear();
        from = to;
      }
    }
    return parts;
  }

  private static void collect(Term term, Set<Term> distinct) {
    if (distinct.add(term)) {
      term.operands().forEach(operand -> collect(operand, distinct));
    }
  }

  private static RefusedException refusal(
      RexNode expression, RelDataType input, @Nullable String reason) {
    return new RefusedException(
        "Cannot evaluate " + ExpressionText.of(expression, input) + ": " + reason + ".");
  }
}
