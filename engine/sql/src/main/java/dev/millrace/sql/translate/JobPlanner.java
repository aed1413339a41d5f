package dev.millrace.sql.translate;

import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Insert;
import dev.millrace.sql.expression.ExpressionCompiler;
import dev.millrace.sql.rewrite.Rewriter;
import dev.millrace.sql.rewrite.SourceScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;

/** Plans the INSERTs of a script as one job. */
public final class JobPlanner {
  private record Rewritten(Insert insert, RelNode plan) {}

  private final Connectors connectors;
  private final Map<CatalogTable, CatalogTable> deadLetterTables = new HashMap<>();
  private final List<Rewritten> inserts = new ArrayList<>();

  public JobPlanner() {
    this(List.of());
  }

  /** Knows these connectors as well as the installed ones. */
  public JobPlanner(List<TableConnector> more) {
    this(new Connectors(more));
  }

  private JobPlanner(Connectors connectors) {
    this.connectors = connectors;
  }

  /** The catalog resolves the names of dead-letter tables, as it stands now. */
  public void add(Insert insert, Catalog catalog) {
    ExpressionCompiler expressions = new ExpressionCompiler(insert.settings().zone());
    RelNode plan =
        insert
            .place()
            .blame(
                () ->
                    Rewriter.rewrite(SinkColumns.cast(insert.query(), insert.sink()), expressions));
    inserts.add(new Rewritten(insert, plan));
    findDeadLetterTables(plan, catalog);
  }

  private void findDeadLetterTables(RelNode plan, Catalog catalog) {
    if (plan instanceof SourceScan scan) {
      deadLetterTables.computeIfAbsent(scan.source(), table -> DeadLetters.target(table, catalog));
    }
    plan.getInputs().forEach(input -> findDeadLetterTables(input, catalog));
  }

  /** Operators are made only now, since a shared source must know all that is read from it. */
  public JobGraph build() {
    Draft draft = new Draft();
    Sinks sinks = new Sinks(draft, connectors);
    Sources sources = new Sources(draft, connectors, sinks, deadLetterTables);
    inserts.forEach(each -> sources.announce(each.plan, each.insert));
    for (Rewritten each : inserts) {
      InsertContext context = new InsertContext(each.insert, draft, sources);
      each.insert.place().blame(() -> sinks.write(context.translate(each.plan), context));
    }
    sinks.requireNoneIsRead(sources);
    return draft.finish();
  }

  /** The plan that an INSERT would have by itself. It does not become a part of the job. */
  public String explain(Insert insert, Catalog catalog) {
    JobPlanner alone = new JobPlanner(connectors);
    alone.add(insert, catalog);
    return alone.explain();
  }

  /** The plan of all INSERTs so far. */
  public String explain() {
    return PlanText.of(build());
  }
}
