package dev.millrace.connectors.file;

import dev.millrace.runtime.bytes.ByteWriter;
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
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines of several tables of files, as strings. A split names its file, so one reader serves.
 */
record LineSource(List<Source> tables, ClassLoader userClasses) implements Source {
  @Override
  public boolean isBounded() {
    return tables.get(0).isBounded();
  }

  /** A snapshot is a list of files, from which each table takes its own. */
  @Override
  public SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored)
      throws IOException {
    List<SplitEnumerator> parts = new ArrayList<>();
    for (Source table : tables) {
      parts.add(table.createEnumerator(parallelism, restored));
    }
    return new SplitEnumerator() {
      @Override
      public List<Split> resume(List<Split> unfinished) throws IOException {
        List<Split> splits = new ArrayList<>();
        for (SplitEnumerator part : parts) {
          splits.addAll(part.resume(unfinished));
        }
        return splits;
      }

      @Override
      public List<Split> discover() throws IOException {
        List<Split> splits = new ArrayList<>();
        for (SplitEnumerator part : parts) {
          splits.addAll(part.discover());
        }
        return splits;
      }

      @Override
      public @Nullable Duration discoveryInterval() {
        return parts.get(0).discoveryInterval();
      }

      @Override
      public byte[] snapshot() {
        ByteWriter out = new ByteWriter();
        parts.forEach(part -> out.write(part.snapshot()));
        return out.toArray();
      }
    };
  }

  @Override
  public SourceReader createReader(SubtaskContext context) throws IOException {
    SourceReader rows = tables.get(0).createReader(context);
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
