package dev.millrace.connectors.file;

import dev.millrace.connectors.format.Encoder;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one subtask's rows into a staged file for each partition. */
final class FileSinkWriter implements SinkWriter {
  private final FileTable table;
  private final Encoder encoder;
  private final StagedFiles files;
  private final RowCodec partitionCodec;
  private final ByteWriter partition = new ByteWriter();
  private Bytes lastPartition = Bytes.EMPTY;
  private @Nullable StagedFile lastFile;

  FileSinkWriter(FileTable table, Encoder encoder, SinkContext context) {
    this.table = table;
    this.encoder = encoder;
    this.files = new StagedFiles(table.root, table.rollingSize, context);
    this.partitionCodec =
        new RowCodec(
            table.columns.stream().map(Field::type).toList(), table.partitioning.columns());
  }

  @Override
  public void write(Batch batch) {
    RowBatch rows = (RowBatch) batch;
    RowBatch stored = rows.project(table.stored);
    for (int row = 0; row < rows.size(); row++) {
      StagedFile file = fileFor(rows, row);
      ByteWriter out = file.buffer();
      int capacity = out.array().length;
      encoder.encode(stored, row, out);
      out.writeByte('\n');
      files.wrote(file, capacity);
    }
  }

  private StagedFile fileFor(RowBatch rows, int row) {
    partitionCodec.write(rows, row, partition.reset());
    byte[] last = lastPartition.array();
    if (lastFile == null
        || files.isFull(lastFile)
        || !Arrays.equals(partition.array(), 0, partition.size(), last, 0, last.length)) {
      lastPartition = Bytes.of(partition.toArray());
      lastFile = files.fileFor(lastPartition, () -> table.partitioning.folder(rows, row));
    }
    return lastFile;
  }

  @Override
  public List<byte[]> stage() {
    lastFile = null;
    return files.stage();
  }

  @Override
  public void close() throws IOException {
    files.discard();
  }
}
