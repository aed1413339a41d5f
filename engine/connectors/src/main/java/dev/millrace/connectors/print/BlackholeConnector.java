package dev.millrace.connectors.print;

import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;

/** Takes rows and drops them. */
public final class BlackholeConnector implements TableConnector {
  @Override
  public String name() {
    return "blackhole";
  }

  @Override
  public TableSource source(TableDefinition table) {
    throw AnyChangeSink.cannotBeRead(table, name());
  }

  @Override
  public TableSink sink(TableDefinition table) {
    new Options(table.options()).refuseUnknown();
    return new AnyChangeSink(context -> batch -> {});
  }
}
