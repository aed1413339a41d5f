package dev.millrace.sql.translate;

import dev.millrace.connectors.print.PrintConnector;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;
import dev.millrace.sql.basic.ValuesSource;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A table of upserts. It reads two strings from {@code 'changes' = '+a=x -a='}, and prints what is
 * written to it.
 */
public final class UpsertConnector implements TableConnector {
  @Override
  public String name() {
    return "upserts";
  }

  @Override
  public TableSource source(TableDefinition table) {
    RowBatchBuilder rows = new RowBatchBuilder(Collections.nCopies(2, DataType.STRING));
    Pattern.compile("([+-])(\\w*)=(\\w*)")
        .matcher(table.options().getOrDefault("changes", ""))
        .results()
        .forEach(
            change ->
                rows.addRow(
                    change.group(1).equals("+") ? Change.UPDATE_AFTER : Change.DELETE,
                    List.of(Bytes.of(change.group(2)), Bytes.of(change.group(3)))));
    return new TableSource() {
      @Override
      public ChangeMode changeMode() {
        return ChangeMode.UPSERT;
      }

      @Override
      public Source create(int[] columns, List<String> metadataKeys) {
        return new ValuesSource(rows.build().project(columns));
      }
    };
  }

  @Override
  public TableSink sink(TableDefinition table) {
    return new TableSink() {
      @Override
      public ChangeMode accepts(ChangeMode offered) {
        return ChangeMode.UPSERT;
      }

      @Override
      public Sink create() {
        return new PrintConnector().sink(table).create();
      }
    };
  }
}
