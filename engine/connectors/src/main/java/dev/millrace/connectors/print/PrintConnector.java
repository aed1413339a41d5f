package dev.millrace.connectors.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.format.Encoder;
import dev.millrace.connectors.option.Options;
import dev.millrace.connectors.text.DisplayText;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;
import java.io.PrintStream;

/** Writes rows to standard output or standard error, a line for each. */
public final class PrintConnector implements TableConnector {
  @Override
  public String name() {
    return "print";
  }

  @Override
  public TableSource source(TableDefinition table) {
    throw AnyChangeSink.cannotBeRead(table, name());
  }

  @Override
  public TableSink sink(TableDefinition table) {
    Options options = new Options(table.options());
    String identifier = options.text("print-identifier", "");
    boolean standardError = options.flag("standard-error", false);
    options.refuseUnknown();
    return new AnyChangeSink(
        context ->
            new Printer(
                context.printPrefix(identifier).getBytes(UTF_8),
                DisplayText.rowEncoder(table.columns()),
                standardError ? System.err : context.standardOutput()));
  }

  private static final class Printer implements SinkWriter {
    private final byte[] prefix;
    private final Encoder encoder;
    private final PrintStream out;
    private final ByteWriter lines = new ByteWriter();

    Printer(byte[] prefix, Encoder encoder, PrintStream out) {
      this.prefix = prefix;
      this.encoder = encoder;
      this.out = out;
    }

    @Override
    public void write(Batch batch) {
      RowBatch rows = (RowBatch) batch;
      lines.reset();
      for (int row = 0; row < rows.size(); row++) {
        lines.write(prefix);
        encoder.encode(rows, row, lines);
        lines.writeByte('\n');
      }
      // One write, so that the lines of several subtasks do not mix.
      out.write(lines.array(), 0, lines.size());
      out.flush();
    }
  }
}
