package dev.millrace.connectors.kafka.table;

import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;

/**
 * Reads and writes Kafka topics as tables: a record replaces its key's row, a tombstone ends it.
 */
public final class UpsertKafkaConnector implements TableConnector {
  @Override
  public String name() {
    return "upsert-kafka";
  }

  @Override
  public TableSource source(TableDefinition table) {
    return KafkaTable.source(table, true);
  }

  @Override
  public TableSink sink(TableDefinition table) {
    return KafkaTable.sink(table, true);
  }
}
