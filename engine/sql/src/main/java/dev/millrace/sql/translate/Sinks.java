package dev.millrace.sql.translate;

import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.sql.basic.MaterializeOperator;
import dev.millrace.sql.basic.RowKeyMatcher;
import dev.millrace.sql.basic.UpsertOperator;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Insert;
import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.plan.Input;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.StateDeclaration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.util.ImmutableBitSet;

/** Plans the way from a query's result into its table. */
final class Sinks {
  private record Written(Insert insert, String location) {}

  private final Draft draft;
  private final Connectors connectors;
  private final List<Written> written = new ArrayList<>();
  private final Map<String, Integer> writers = new HashMap<>();

  Sinks(Draft draft, Connectors connectors) {
    this.draft = draft;
    this.connectors = connectors;
  }

  /** Returns the number of the sink's node. */
  int write(PlannedStream result, InsertContext context) {
    CatalogTable table = context.insert().sink();
    TableSink target = connectors.sink(table, context.zone());
    ChangeMode mode = target.accepts(result.updating() ? ChangeMode.RETRACT : ChangeMode.APPEND);
    if (result.updating() && mode == ChangeMode.APPEND) {
      throw context.refuse(
          ("Table '%s' only appends rows, and doesn't support the updates that %s makes. Write to a"
                  + " table that takes updates, or use a query that only appends, such as one over"
                  + " windows.")
              .formatted(table.name(), draft.firstUpdating(result.node())));
    }
    PlannedStream rows = SinkColumns.enforce(result, context);
    List<String> names = table.physicalColumns().stream().map(Field::name).toList();
    int[] key = table.primaryKey().stream().mapToInt(names::indexOf).toArray();
    if (rows.updating() && mode == ChangeMode.UPSERT) {
      rows = upserts(rows, key, context);
    }
    int parallelism = Connectors.parallelism(table, "sink.parallelism");
    Sink sink = table.blame(target::create);
    String location = target.location();
    if (location != null) {
      written.add(new Written(context.insert(), location));
    }
    // Any writer of a table can publish what another has staged, so numbering them is safe.
    int number = writers.merge(table.name(), 1, Integer::sum);
    String id = number == 1 ? table.name() : table.name() + "~" + number;
    return draft.addSink(
        "Write(" + table.name() + ")",
        route(rows, key, mode, parallelism),
        (name, edges, state) -> new Node.Write(name, parallelism, edges.get(0), id, sink));
  }

  /** What such a read would find depends on when it happens to look. */
  void requireNoneIsRead(Sources sources) {
    for (Written sink : written) {
      for (SharedSource source : sources.all()) {
        if (source.readsOnce(sink.location)) {
          throw sink.insert
              .place()
              .refuse(
                  ("This INSERT writes '%s', while the script also reads that data as the bounded"
                          + " table '%s'. All INSERTs run at once, as one job, so put the reading in"
                          + " a second script.")
                      .formatted(sink.insert.sink().name(), source.table().name()));
        }
      }
    }
  }

  /** Columns that a row and its retraction share with few other rows. */
  static int[] identifying(PlannedStream stream) {
    return stream.uniqueKeys().stream()
        .findFirst()
        .orElse(ImmutableBitSet.range(stream.columns().size()))
        .toArray();
  }

  private static String layout(PlannedStream stream) {
    return stream.columns().stream()
        .map(column -> column.origin() + " " + column.type().withNullable(true))
        .collect(Collectors.joining(", ", "rows of (", ")"));
  }

  private static Input route(PlannedStream rows, int[] key, ChangeMode mode, int parallelism) {
    if (key.length > 0 && (rows.updating() || mode != ChangeMode.APPEND)) {
      return rows.keyedBy(key);
    }
    return rows.updating() && parallelism != Node.JOB_PARALLELISM
        ? rows.keyedBy(identifying(rows))
        : rows.forward();
  }

  private static PlannedStream upserts(PlannedStream rows, int[] key, InsertContext context) {
    if (key.length == 0) {
      throw context.refuse(
          "Table '%s' takes updates only by key. Give it a PRIMARY KEY."
              .formatted(context.insert().sink().name()));
    }
    Settings settings = context.insert().settings();
    String choice = settings.get(Settings.UPSERT_MATERIALIZE, "AUTO");
    ImmutableBitSet primary = ImmutableBitSet.of(key);
    boolean inOrder = rows.uniqueKeys().stream().anyMatch(primary::contains);
    List<DataType> types = rows.types();
    String keyNames = String.join(", ", context.insert().sink().primaryKey());
    if (choice.equals("NONE") || (inOrder && choice.equals("AUTO"))) {
      return context.add(
          "Upsert(by: " + keyNames + ")",
          List.of(rows.forward()),
          rows.shape(),
          () -> new UpsertOperator(new RowKeyMatcher(types, key)));
    }
    long ttlMillis = settings.stateTtlMillis();
    return context.add(
        "Materialize(by: " + keyNames + ")",
        List.of(rows.keyedBy(key)),
        new Shape(rows.columns(), true, List.of(primary)),
        StateDeclaration.exact(
            "materialize",
            rows.columns(key),
            "the rows that compete for each key of table " + context.insert().sink().name(),
            layout(rows)),
        () -> new MaterializeOperator(types, key, ttlMillis));
  }
}
