package dev.millrace.connectors.file;

import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.SourceReader;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A table of raw lines, as strings. */
record LineSource(Source table, ClassLoader userClasses) implements Source {
  @Override
  public boolean isBounded() {
    return table.isBounded();
  }

  @Override
  public SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored)
      throws IOException {
    return table.createEnumerator(parallelism, restored);
  }

  @Override
  public SourceReader createReader(SubtaskContext context) throws IOException {
    SourceReader rows = table.createReader(context);
    Thread.currentThread().setContextClassLoader(userClasses);
    return new SourceReader() {
      @Override
      public SplitReader open(Split split) throws IOException {
        return new Lines(rows.open(split));
      }

      @Override
      public long backlog(Split split) {
        return rows.backlog(split);
      }
    };
  }

  private record Lines(SplitReader rows) implements SplitReader {
    @Override
    public @Nullable Batch poll() throws IOException {
      RowBatch batch = (RowBatch) rows.poll();
      if (batch == null) {
        return null;
      }
      BytesVector text = (BytesVector) batch.column(0);
      Object[] lines = new Object[batch.size()];
      Arrays.setAll(
          lines,
          row ->
              new String(text.data, text.starts[row], text.lengths[row], StandardCharsets.UTF_8));
      return new ObjectBatch(lines, null, lines.length);
    }

    @Override
    public long backlog() {
      return rows.backlog();
    }

    @Override
    public boolean isFinished() {
      return rows.isFinished();
    }

    @Override
    public byte[] position() {
      return rows.position();
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
