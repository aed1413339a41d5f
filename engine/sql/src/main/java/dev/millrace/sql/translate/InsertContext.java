package dev.millrace.sql.translate;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.graph.Node;
import dev.millrace.sql.catalog.Hints;
import dev.millrace.sql.catalog.Insert;
import dev.millrace.sql.expression.ExpressionCompiler;
import dev.millrace.sql.plan.Digests;
import dev.millrace.sql.plan.Input;
import dev.millrace.sql.plan.Lineage;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.StateDeclaration;
import dev.millrace.sql.plan.TemporalJoin;
import dev.millrace.sql.rewrite.SourceScan;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelDigest;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Plans the operators of one INSERT. Sub-plans that are alike are planned, and run, once. */
final class InsertContext implements PlanContext {
  private static final int LONGEST_RULE = 200;

  private final Insert insert;
  private final Draft draft;
  private final Sources sources;
  private final ExpressionCompiler expressions;
  private final Calculations calculations;
  private final Map<RelDigest, PlannedStream> planned = new HashMap<>();
  private @Nullable String stateName;

  InsertContext(Insert insert, Draft draft, Sources sources) {
    this.insert = insert;
    this.draft = draft;
    this.sources = sources;
    this.expressions = new ExpressionCompiler(insert.settings().zone());
    this.calculations = new Calculations(draft, expressions);
  }

  Insert insert() {
    return insert;
  }

  @Override
  public PlannedStream translate(RelNode rel) {
    PlannedStream stream = planned.get(rel.getRelDigest());
    if (stream == null) {
      String outerName = stateName;
      stateName = stateName(rel);
      stream = translateAnew(rel);
      stateName = outerName;
      planned.put(rel.getRelDigest(), stream);
    }
    return stream;
  }

  private PlannedStream translateAnew(RelNode rel) {
    if (rel instanceof SourceScan scan) {
      return sources.read(scan, this);
    }
    PlannedStream lookup =
        rel instanceof TemporalJoin join ? LookupJoins.plan(join, sources, this) : null;
    if (lookup != null) {
      return lookup;
    }
    PlannedStream constant = ConstantRows.translate(rel, this, draft);
    return constant != null ? constant : Translators.translate(rel, this);
  }

  /** A ranking is planned from the filter and the projection above its OVER. */
  private static @Nullable String stateName(RelNode rel) {
    return rel instanceof Filter || (rel instanceof Project project && !project.containsOver())
        ? stateName(rel.getInput(0))
        : Hints.stateName(rel).orElse(null);
  }

  @Override
  public PlannedStream add(
      String name, List<Input> inputs, Shape output, Supplier<? extends Operator> operator) {
    return new PlannedStream(
        draft.add(name, inputs, null, transform(operator)), output, lineage(inputs));
  }

  @Override
  public PlannedStream add(
      String name,
      List<Input> inputs,
      Shape output,
      StateDeclaration state,
      Supplier<? extends Operator> operator) {
    Lineage input = lineage(inputs);
    String id = StateIds.derive(insert.sink().name(), state.kind(), input.tables(), state.keys());
    StateClaim claim = new StateClaim(id, stateName, state, input, insert.place());
    int node = draft.add(name, inputs, claim, transform(operator));
    String rule = Digests.abbreviate((state.kind() + " " + state.rule()).strip(), LONGEST_RULE);
    return new PlannedStream(node, output, input.afterState(node, rule, output.updating()));
  }

  static Draft.Maker transform(Supplier<? extends Operator> operator) {
    return (name, edges, state) ->
        new Node.Transform(name, Node.JOB_PARALLELISM, edges, state, operator);
  }

  private static Lineage lineage(List<Input> inputs) {
    return inputs.stream()
        .map(Input::stream)
        .map(each -> each.updating() ? each.lineage().reading(each.columns()) : each.lineage())
        .reduce(Lineage.NONE, Lineage::and);
  }

  @Override
  public PlannedStream calculate(
      PlannedStream input,
      @Nullable RexNode condition,
      List<? extends RexNode> projections,
      List<String> names) {
    return calculations.add(input, condition, projections, names);
  }

  @Override
  public ExpressionCompiler expressions() {
    return expressions;
  }

  @Override
  public ZoneId zone() {
    return insert.settings().zone();
  }

  @Override
  public @Nullable String setting(String key) {
    return insert.settings().get(key);
  }

  @Override
  public long stateTtlMillis(RelNode rel, int input) {
    return Hints.stateTtlMillis(rel, input).orElse(insert.settings().stateTtlMillis());
  }

  @Override
  public RefusedException refuse(String message) {
    return insert.place().refuse(message);
  }
}
