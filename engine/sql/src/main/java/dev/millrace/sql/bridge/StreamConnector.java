package dev.millrace.sql.bridge;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The connector of the tables that stand for a program's streams. */
final class StreamConnector implements TableConnector {
  static final String NAME = "data-stream";

  private final Map<String, StreamInput> inputs;
  private final @Nullable StreamOutput output;

  /** {@code inputs} are by the name of their table. */
  StreamConnector(Map<String, StreamInput> inputs, @Nullable StreamOutput output) {
    this.inputs = inputs;
    this.output = output;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public TableSource source(TableDefinition table) {
    StreamInput input = inputs.get(table.name());
    if (input == null) {
      throw new RefusedException(
          "Table '" + table.name() + "' stands for no stream. Use fromDataStream().");
    }
    return input;
  }

  @Override
  public TableSink sink(TableDefinition table) {
    if (output == null) {
      throw new RefusedException(
          "Table '" + table.name() + "' cannot be written to. Use toDataStream().");
    }
    return output;
  }
}
