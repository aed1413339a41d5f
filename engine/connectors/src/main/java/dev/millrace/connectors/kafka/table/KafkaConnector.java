package dev.millrace.connectors.kafka.table;

import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;

/** Reads and writes Kafka topics as logs of rows, or of changes if the format carries them. */
public final class KafkaConnector implements TableConnector {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public TableSource source(TableDefinition table) {
    return KafkaTable.source(table, false);
  }

  @Override
  public TableSink sink(TableDefinition table) {
    return KafkaTable.sink(table, false);
  }
}
