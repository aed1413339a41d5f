package dev.millrace.connectors.file;

import dev.millrace.connectors.format.FileFormat;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.RowBatch;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Hands the rows of each partition, a batch at a time, to a format with a container of its own. */
final class ContainerFileWriter extends BucketWriter {
  /** For the unfinished blocks of all files together. */
  private static final long MEMORY_BYTES = 32 << 20;

  private final int[] stored;
  private final FileFormat.Writing format;
  private final PartitionFiles partitions;

  private static final class Share {
    int[] rows = new int[16];
    int count;
  }

  ContainerFileWriter(FileTable table, FileFormat.Writing format, OpenFiles files) {
    super(files);
    this.stored = table.stored;
    this.format = format;
    this.partitions = new PartitionFiles(table, files);
  }

  /** A file does not grow while the rows are dealt, so none ends before it has had its share. */
  @Override
  public void write(Batch batch) {
    RowBatch rows = (RowBatch) batch;
    Map<OpenFile, Share> shares = new LinkedHashMap<>();
    OpenFile last = null;
    Share share = new Share();
    for (int row = 0; row < rows.size(); row++) {
      OpenFile file = partitions.fileFor(rows, row, false);
      if (!file.equals(last)) {
        last = file;
        share = shares.computeIfAbsent(file, unused -> new Share());
      }
      if (share.count == share.rows.length) {
        share.rows = Arrays.copyOf(share.rows, 4 * share.count);
      }
      share.rows[share.count++] = row;
    }
    RowBatch content = rows.project(stored);
    shares.forEach(
        (file, own) ->
            file.write(shares.size() == 1 ? content : content.select(own.rows, own.count), format));
    files.afterBatch(MEMORY_BYTES);
  }
}
