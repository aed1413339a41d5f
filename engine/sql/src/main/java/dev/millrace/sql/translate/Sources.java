package dev.millrace.sql.translate;

import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Insert;
import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.catalog.TableOptions;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.rewrite.SourceScan;
import java.time.ZoneId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.calcite.rel.RelNode;

/** The tables that a job reads. Scans share a source unless an option or a setting differs. */
final class Sources {
  private record Reading(CatalogTable table, ZoneId zone, long idleMillis, boolean repeats) {}

  private final Draft draft;
  private final Connectors connectors;
  private final Map<Reading, SharedSource> sources = new LinkedHashMap<>();

  Sources(Draft draft, Connectors connectors) {
    this.draft = draft;
    this.connectors = connectors;
  }

  /** Notes what a plan reads. All plans are announced before any is translated. */
  void announce(RelNode plan, Insert insert) {
    if (plan instanceof SourceScan scan) {
      of(scan, insert).announce(scan.columns(), insert.sink().name());
    }
    plan.getInputs().forEach(input -> announce(input, insert));
  }

  PlannedStream read(SourceScan scan, InsertContext context) {
    return of(scan, context.insert()).read(scan, context);
  }

  Collection<SharedSource> all() {
    return sources.values();
  }

  private SharedSource of(SourceScan scan, Insert insert) {
    Settings settings = insert.settings();
    CatalogTable table = scan.source();
    boolean repeats = settings.get(Settings.CDC_DUPLICATES, "FALSE").equalsIgnoreCase("TRUE");
    // Where an option was written does not matter.
    TableOptions options =
        new TableOptions(table.options(), table.tableOptions().written(), Map.of());
    return sources.computeIfAbsent(
        new Reading(
            table.withOptions(options), settings.zone(), settings.idleTimeoutMillis(), repeats),
        reading ->
            new SharedSource(table, connectors.source(table, settings.zone()), repeats, draft));
  }
}
