package dev.millrace.connectors.file;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;

/** Reads and writes the files under a path. */
public final class FileSystemConnector implements TableConnector {
  @Override
  public String name() {
    return "filesystem";
  }

  @Override
  public TableSource source(TableDefinition definition) {
    Options options = new Options(definition.options());
    FileTable table = new FileTable(definition, options);
    Format.Decoding decoding =
        table.format.decoding(table.storedColumns(), options.under(table.format.name()));
    options.refuseUnknown();
    return new FileTableSource(table, decoding);
  }

  @Override
  public TableSink sink(TableDefinition definition) {
    Options options = new Options(definition.options());
    FileTable table = new FileTable(definition, options);
    Format.Encoding encoding =
        table.format.encoding(table.storedColumns(), options.under(table.format.name()));
    if (options.text(FileTable.COMMIT_POLICY) != null) {
      throw options.invalid(
          FileTable.COMMIT_POLICY,
          "is not supported: files appear at each checkpoint, with no success file. Remove it");
    }
    options.refuseUnknown();
    return new FileSink(table, encoding);
  }
}
