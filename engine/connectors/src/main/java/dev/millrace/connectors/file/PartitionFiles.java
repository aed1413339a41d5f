package dev.millrace.connectors.file;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the file of each row's partition. Rows that follow each other often share one. */
final class PartitionFiles {
  private final FileTable table;
  private final OpenFiles files;
  private final RowCodec codec;
  private final ByteWriter key = new ByteWriter();
  private final boolean partitioned;
  private Bytes lastKey = Bytes.EMPTY;
  private @Nullable OpenFile lastFile;

  PartitionFiles(FileTable table, OpenFiles files) {
    this.table = table;
    this.files = files;
    int[] columns = table.partitioning.columns();
    this.codec = new RowCodec(table.columns.stream().map(Field::type).toList(), columns);
    this.partitioned = columns.length > 0;
  }

  /** Files may end between two batches, so the first row never takes the last one's. */
  OpenFile fileFor(RowBatch rows, int row, boolean mayRoll) {
    if (partitioned) {
      codec.write(rows, row, key.reset());
    }
    byte[] last = lastKey.array();
    if (row == 0
        || lastFile == null
        || (mayRoll && files.isFull(lastFile))
        || !Arrays.equals(key.array(), 0, key.size(), last, 0, last.length)) {
      lastKey = Bytes.of(key.toArray());
      lastFile = files.fileFor(lastKey, () -> table.partitioning.folder(rows, row));
    }
    return lastFile;
  }
}
