package dev.millrace.sql.join;

import dev.millrace.runtime.state.StateStore;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TemporalJoin;
import dev.millrace.sql.plan.TimeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.ImmutableBitSet;

/** Plans FOR SYSTEM_TIME AS OF. */
final class TemporalJoins {
  private TemporalJoins() {}

  static PlannedStream plan(TemporalJoin join, JoinTerms terms, PlanContext context) {
    int[] times = {join.timeColumn(), terms.right().timeColumn(TimeKind.EVENT)};
    checkTimes(terms, times, context);
    checkUnfiltered(join.getRight(), context);
    JoinTerms keyed = byPrimaryKey(terms, context);
    long[] ttlMillis = {StateStore.FOREVER, context.stateTtlMillis(join, 1)};
    JoinSpec spec = keyed.compile(context, false, new int[] {-1, -1}, ttlMillis);
    JoinNode node = new JoinNode(keyed, spec);
    boolean updating = terms.left().updating();
    Shape shape =
        new Shape(
            node.columns((column, input) -> input == 0 ? column.withWindow(null) : column.plain()),
            updating,
            // Changes leave in order of event time, which need not be the order of one key's.
            updating ? List.of() : terms.left().uniqueKeys());
    return node.add(
        context,
        "TemporalJoin",
        "temporal-join",
        node.layout()
            .with("condition on updating rows", updating ? keyed.condition() : "")
            .with("time", terms.left().column(times[0]).origin())
            .with("version time", terms.right().column(times[1]).origin()),
        shape,
        () -> new TemporalJoinOperator(spec, times));
  }

  private static void checkTimes(JoinTerms terms, int[] times, PlanContext context) {
    Column time = terms.left().column(times[0]);
    if (terms.type() != JoinType.INNER && terms.type() != JoinType.LEFT) {
      throw context.refuse(
          "A temporal join cannot be a %s join. Use JOIN or LEFT JOIN.".formatted(terms.type()));
    }
    if (time.time() == TimeKind.PROCESSING) {
      throw context.refuse(
          "A processing-time temporal join, as of '%s', needs a table that can be looked up, such as one of the connector 'jdbc'. Otherwise join as of an event-time attribute."
              .formatted(time.name()));
    }
    if (time.time() != TimeKind.EVENT) {
      throw context.refuse(
          "A temporal join needs a time attribute of its left table after FOR SYSTEM_TIME AS OF, and '%s' is none. Declare a WATERMARK for it."
              .formatted(time.name()));
    }
    if (times[1] < 0) {
      throw context.refuse(
          "The table before FOR SYSTEM_TIME AS OF has no row time attribute. A versioned table needs a WATERMARK and a primary key.");
    }
    Column versionTime = terms.right().column(times[1]);
    if (time.type().kind() != versionTime.type().kind()) {
      throw context.refuse(
          "A temporal join needs the same rowtime type on both sides, but '%s' is %s and '%s' is %s. Declare both alike."
              .formatted(time.name(), time.type(), versionTime.name(), versionTime.type()));
    }
  }

  /** A filter would hide the update that ends a version. */
  private static void checkUnfiltered(RelNode versions, PlanContext context) {
    if (versions instanceof Project project) {
      checkUnfiltered(project.getInput(), context);
    } else if (versions instanceof Filter filter) {
      boolean updates =
          (filter.getInput() instanceof Project ranked && ranked.containsOver())
              ? !readsOnlyRanks(filter, ranked) && context.translate(filter).updating()
              : context.translate(filter.getInput()).updating();
      if (updates) {
        throw context.refuse(
            "A filter is not allowed on the updating table before FOR SYSTEM_TIME AS OF, as it would hide versions. Move it into the join's ON.");
      }
    }
  }

  private static boolean readsOnlyRanks(Filter filter, Project ranked) {
    return RelOptUtil.InputFinder.bits(filter.getCondition()).asList().stream()
        .allMatch(column -> ranked.getProjects().get(column) instanceof RexOver);
  }

  /** Versions belong to a primary key, so any further equality is only a condition. */
  private static JoinTerms byPrimaryKey(JoinTerms terms, PlanContext context) {
    ImmutableBitSet matched = ImmutableBitSet.of(terms.keyColumns(1));
    List<ImmutableBitSet> declared = terms.right().uniqueKeys();
    ImmutableBitSet primary = declared.stream().filter(matched::contains).findFirst().orElse(null);
    if (primary == null) {
      String named =
          declared.isEmpty()
              ? ""
              : " (" + Expressions.names(terms.right().columns(declared.get(0).toArray())) + ")";
      throw context.refuse(
          ("A temporal join needs an equality on the whole primary key%s of the table before FOR"
                  + " SYSTEM_TIME AS OF. Declare a PRIMARY KEY or deduplicate the table in a view,"
                  + " and compare each key column in ON.")
              .formatted(named));
    }
    List<JoinTerms.Key> keys = new ArrayList<>();
    List<RexNode> others = new ArrayList<>(terms.others());
    for (JoinTerms.Key key : terms.keys()) {
      if (primary.get(key.right())) {
        keys.add(key);
        primary = primary.clear(key.right());
      } else {
        others.add(key.term());
      }
    }
    return terms.with(keys, others);
  }
}
