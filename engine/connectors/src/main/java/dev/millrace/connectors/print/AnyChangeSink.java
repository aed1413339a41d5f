package dev.millrace.connectors.print;

import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;

/** A table that takes whatever changes it is offered, and keeps none. */
record AnyChangeSink(Sink sink) implements TableSink {
  static OptionException cannotBeRead(TableDefinition table, String connector) {
    return new OptionException(
        "connector",
        "Table %s cannot be read: the connector '%s' only takes INSERT INTO."
            .formatted(table.name(), connector));
  }

  @Override
  public ChangeMode accepts(ChangeMode offered) {
    return offered;
  }

  @Override
  public Sink create() {
    return sink;
  }
}
