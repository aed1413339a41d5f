package dev.millrace.sql.translate;

import dev.millrace.sql.aggregate.GroupAggregateTranslator;
import dev.millrace.sql.join.JoinTranslator;
import dev.millrace.sql.match.MatchTranslator;
import dev.millrace.sql.over.OverTranslator;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Translator;
import dev.millrace.sql.rank.SortTranslator;
import dev.millrace.sql.rank.TopNTranslator;
import dev.millrace.sql.window.WindowAggregateTranslator;
import dev.millrace.sql.window.WindowFunctionTranslator;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.core.TableFunctionScan;

/** All translators. One for a special pattern comes before the one for the general case. */
final class Translators {
  private static final List<Translator> IN_ORDER =
      List.of(
          new WindowFunctionTranslator(),
          new WindowAggregateTranslator(),
          new GroupAggregateTranslator(),
          new JoinTranslator(),
          new TopNTranslator(),
          new SortTranslator(),
          new OverTranslator(),
          new MatchTranslator(),
          new BasicTranslator());

  private Translators() {}

  static PlannedStream translate(RelNode rel, PlanContext context) {
    for (Translator translator : IN_ORDER) {
      PlannedStream stream = translator.translate(rel, context);
      if (stream != null) {
        return stream;
      }
    }
    throw context.refuse(
        nameInSql(rel) + " is not supported here. docs/queries.md lists the forms that are.");
  }

  private static String nameInSql(RelNode rel) {
    if (rel instanceof Sample) {
      return "TABLESAMPLE";
    } else if (rel instanceof Snapshot) {
      return "FOR SYSTEM_TIME AS OF";
    } else if (rel instanceof RepeatUnion) {
      return "WITH RECURSIVE";
    } else if (rel instanceof Collect) {
      return "An ARRAY, MAP or MULTISET made of a query";
    } else if (rel instanceof TableFunctionScan) {
      return "This TABLE function";
    }
    return rel.getRelTypeName().replace("Logical", "");
  }
}
