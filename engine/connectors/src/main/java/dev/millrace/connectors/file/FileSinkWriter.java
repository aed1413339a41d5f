package dev.millrace.connectors.file;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.Encoder;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.storage.Durable;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one subtask's rows into a staged file for each partition, with one file open at a time.
 */
final class FileSinkWriter implements SinkWriter {
  private static final int FILE_BUFFER_BYTES = 128 << 10;
  private static final int TOTAL_BUFFER_BYTES = 4 << 20;

  private final FileTable table;
  private final Encoder encoder;
  private final SinkContext context;
  private final RowCodec partitionCodec;
  private final ByteWriter partition = new ByteWriter();
  private final Map<Bytes, StagedFile> current = new HashMap<>();
  private final List<StagedFile> sinceBarrier = new ArrayList<>();
  private Bytes lastPartition = Bytes.EMPTY;
  private @Nullable StagedFile lastFile;
  private long bufferCapacity;
  private long counter;

  FileSinkWriter(FileTable table, Encoder encoder, SinkContext context) {
    this.table = table;
    this.encoder = encoder;
    this.context = context;
    this.partitionCodec =
        new RowCodec(
            table.columns.stream().map(Field::type).toList(), table.partitioning.columns());
    try {
      Durable.createDirectories(table.root);
    } catch (IOException e) {
      throw FileErrors.cannot("create the folder", table.root, e);
    }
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
      bufferCapacity += out.array().length - capacity;
      if (out.size() >= FILE_BUFFER_BYTES) {
        file.flush();
      }
      if (bufferCapacity >= TOTAL_BUFFER_BYTES) {
        sinceBarrier.forEach(StagedFile::release);
        bufferCapacity = 0;
      }
    }
  }

  private StagedFile fileFor(RowBatch rows, int row) {
    partitionCodec.write(rows, row, partition.reset());
    byte[] last = lastPartition.array();
    if (lastFile == null
        || lastFile.size() >= table.rollingSize
        || !Arrays.equals(partition.array(), 0, partition.size(), last, 0, last.length)) {
      lastPartition = Bytes.of(partition.toArray());
      lastFile = current.get(lastPartition);
      if (lastFile == null || lastFile.size() >= table.rollingSize) {
        lastFile = newFile(table.partitioning.folder(rows, row));
        current.put(lastPartition, lastFile);
      }
    }
    return lastFile;
  }

  private StagedFile newFile(String folder) {
    try {
      Path path = table.root.resolve(folder).resolve(PartNames.published(context, counter++));
      StagedFile file = new StagedFile(path);
      sinceBarrier.add(file);
      return file;
    } catch (InvalidPathException e) {
      throw new MillraceException(
          "Cannot name the folder %s in this locale. Set LC_ALL=C.UTF-8.".formatted(folder), e);
    }
  }

  @Override
  public List<byte[]> stage() {
    if (sinceBarrier.isEmpty()) {
      return List.of();
    }
    sinceBarrier.forEach(StagedFile::sync);
    FilePiece piece =
        new FilePiece(table.root, sinceBarrier.stream().map(StagedFile::published).toList());
    piece.syncFolders();
    sinceBarrier.clear();
    current.clear();
    lastFile = null;
    bufferCapacity = 0;
    return List.of(piece.encode());
  }

  @Override
  public void close() throws IOException {
    for (StagedFile file : sinceBarrier) {
      file.delete();
    }
    sinceBarrier.clear();
  }
}
