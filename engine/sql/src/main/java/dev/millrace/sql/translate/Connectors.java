package dev.millrace.sql.translate;

import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;
import dev.millrace.runtime.util.Durations;
import dev.millrace.runtime.util.JarLoader;
import dev.millrace.runtime.util.Suggestions;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds a table's connector, and reads the options that mean the same for all of them. */
final class Connectors {
  static final String CONNECTOR = "connector";

  private final Map<String, TableConnector> byName = new TreeMap<>();

  Connectors(List<TableConnector> more) {
    more.forEach(each -> byName.put(each.name(), each));
    JarLoader.services(TableConnector.class).forEach(each -> byName.put(each.name(), each));
  }

  TableSource source(CatalogTable table, Settings settings) {
    return table.blame(() -> of(table).source(table.definition(settings)));
  }

  TableSink sink(CatalogTable table, Settings settings) {
    return table.blame(() -> of(table).sink(table.definition(settings)));
  }

  /** The value of {@code scan.parallelism} or {@code sink.parallelism}, as a node takes it. */
  static int parallelism(CatalogTable table, String key) {
    return table.blame(
        () -> {
          String text = table.options().get(key);
          if (text == null) {
            return Node.JOB_PARALLELISM;
          }
          int value = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
          if (value < 1 || value > JobSettings.KEY_GROUP_LIMIT) {
            throw new OptionException(
                key,
                "'%s' of table '%s' is '%s'. Give a whole number from 1 to %d."
                    .formatted(
                        key, table.name(), written(table, key), JobSettings.KEY_GROUP_LIMIT));
          }
          return value;
        });
  }

  private TableConnector of(CatalogTable table) {
    String name = table.options().get(CONNECTOR);
    TableConnector connector = name == null ? null : byName.get(name);
    if (connector != null) {
      return connector;
    }
    String cause =
        name == null
            ? "Table '%s' has no 'connector' option.%s".formatted(table.name(), misspelling(table))
            : "Table '%s' names the unknown connector '%s'.%s"
                .formatted(
                    table.name(),
                    written(table, CONNECTOR),
                    Suggestions.didYouMean(name, byName.keySet()));
    throw new OptionException(
        CONNECTOR, cause + " The connectors are " + String.join(", ", byName.keySet()) + ".");
  }

  private static String misspelling(CatalogTable table) {
    return table.options().keySet().stream()
        .filter(key -> !Suggestions.didYouMean(key, List.of(CONNECTOR)).isEmpty())
        .findFirst()
        .map(" Is '%s' meant to be it?"::formatted)
        .orElse("");
  }

  /** How long the table may be silent and still hold the watermark back; 0 for ever. */
  static long idleMillis(CatalogTable table, Settings settings, long byDefault) {
    String key = CatalogTable.IDLE_TIMEOUT;
    String text = table.options().get(key);
    if (text == null) {
      return settings.get(Settings.IDLE_TIMEOUT) == null ? byDefault : settings.idleTimeoutMillis();
    }
    String complaint =
        "'%s' of table '%s' is '%s'. Give a duration, such as '1 min'."
            .formatted(key, table.name(), written(table, key));
    return table.blame(
        () ->
            Durations.parse(text)
                .orElseThrow(() -> new OptionException(key, complaint))
                .toMillis());
  }

  private static String written(CatalogTable table, String key) {
    return table.tableOptions().written().getOrDefault(key, "");
  }
}
