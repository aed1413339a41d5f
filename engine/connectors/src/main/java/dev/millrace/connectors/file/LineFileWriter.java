package dev.millrace.connectors.file;

import dev.millrace.connectors.format.Encoder;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.RowBatch;

/** Writes rows as lines. */
final class LineFileWriter extends BucketWriter {
  private final int[] stored;
  private final Encoder encoder;
  private final PartitionFiles partitions;

  LineFileWriter(FileTable table, Encoder encoder, OpenFiles files) {
    super(files);
    this.stored = table.stored;
    this.encoder = encoder;
    this.partitions = new PartitionFiles(table, files);
  }

  @Override
  public void write(Batch batch) {
    RowBatch rows = (RowBatch) batch;
    RowBatch content = rows.project(stored);
    for (int row = 0; row < rows.size(); row++) {
      OpenFile file = partitions.fileFor(rows, row, true);
      ByteWriter out = file.buffer();
      encoder.encode(content, row, out);
      out.writeByte('\n');
      file.flushIfFull();
    }
    files.afterBatch(LINE_MEMORY_BYTES);
  }
}
