package dev.millrace.sql.rewrite;

import dev.millrace.sql.catalog.WindowCall;
import dev.millrace.sql.catalog.WindowFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Moves each term of a filter as far towards the sources as its meaning allows. */
final class FilterPushDown {
  private FilterPushDown() {}

  static RelNode rewrite(RelNode plan) {
    return push(plan, List.of());
  }

  /** The rows of a node for which all terms hold. */
  static RelNode push(RelNode rel, List<RexNode> terms) {
    if (rel instanceof Filter filter) {
      // The lower filter goes first, since it may guard the upper one against errors.
      List<RexNode> all = Rels.conjuncts(filter.getCondition());
      all.addAll(terms);
      return push(filter.getInput(), all);
    }
    if (rel instanceof Join join) {
      return JoinConditions.push(join, terms);
    }
    if (rel instanceof Union) {
      return Rels.mapInputs(rel, input -> push(input, terms));
    }
    if (rel instanceof Project project && !project.containsOver()) {
      List<RexNode> columns = project.getProjects();
      return through(
          rel,
          terms,
          term -> Projections.canInline(List.of(term), columns),
          term -> Rels.substitute(term, index -> Rels.bare(columns.get(index))));
    }
    if (rel instanceof Aggregate aggregate
        && Aggregate.isSimple(aggregate)
        && aggregate.getGroupCount() > 0
        && !readsWindows(aggregate.getInput())) {
      return through(
          rel,
          terms,
          term -> readsOnlyFirst(term, aggregate.getGroupCount()),
          term -> Rels.move(term, aggregate.getGroupSet()::nth));
    }
    // A session's bounds depend on all of its rows.
    boolean treatsRowsAlone =
        rel instanceof Unnest
            || WindowFunctions.of(rel).filter(w -> w.kind() != WindowCall.Kind.SESSION).isPresent();
    return through(
        rel,
        terms,
        term -> treatsRowsAlone && readsOnlyFirst(term, Rels.width(rel.getInput(0))),
        UnaryOperator.identity());
  }

  static boolean readsOnlyFirst(RexNode term, int columns) {
    return Rels.read(term).length() <= columns && RexUtil.isDeterministic(term);
  }

  private static RelNode through(
      RelNode rel, List<RexNode> terms, Predicate<RexNode> passes, UnaryOperator<RexNode> lower) {
    List<RexNode> below = new ArrayList<>();
    List<RexNode> above = new ArrayList<>();
    for (RexNode term : terms) {
      if (passes.test(term)) {
        below.addAll(Rels.conjuncts(lower.apply(term)));
      } else {
        above.add(term);
      }
    }
    return Rels.filter(Rels.mapInputs(rel, input -> push(input, below)), above);
  }

  private static boolean readsWindows(RelNode rel) {
    return (rel instanceof Project || rel instanceof Filter)
        ? readsWindows(rel.getInput(0))
        : WindowFunctions.of(rel).isPresent();
  }
}
