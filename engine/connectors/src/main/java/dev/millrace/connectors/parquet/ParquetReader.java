package dev.millrace.connectors.parquet;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.format.Notices;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads the row groups that begin in a range of a file. */
final class ParquetReader implements FileFormat.Reader {
  /** A row group, with how many rows come before it in the file. */
  private record Group(RowGroup description, long start, long bytes, long firstRow) {
    long rows() {
      return description.getNum_rows();
    }
  }

  private final FileFormat.Input file;
  private final long end;
  private final Deque<Group> groups = new ArrayDeque<>();
  private final List<ColumnReader> columns = new ArrayList<>();

  /** How many rows of the first group have been given out, by any reader. */
  private long given;

  private boolean begun;
  private long lastByte;

  /** The column at work, for messages. */
  private @Nullable Field current;

  ParquetReader(
      FileFormat.Input file,
      FileFormat.Range range,
      List<Field> wanted,
      ParquetSettings settings,
      Notices notices)
      throws IOException {
    this.file = file;
    this.end = range.end();
    this.given = range.records();
    try {
      FileMetaData footer = Footer.read(file);
      SchemaNode schema = SchemaNode.of(footer.getSchema());
      for (Field column : wanted) {
        current = column;
        columns.add(
            new ColumnReader(column, field(schema, column.name(), notices), settings.timestamps));
      }
      current = null;
      chooseGroups(footer, range);
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** As in Flink, names must match exactly, and a column that the file lacks is NULL. */
  private static @Nullable SchemaNode field(SchemaNode schema, String name, Notices notices) {
    SchemaNode field = schema.child(name);
    if (field == null) {
      SchemaNode similar = schema.childInAnyCase(name);
      notices.once(
          "missing " + name,
          () ->
              "The file has no column `%s`, so it is NULL.%s"
                  .formatted(
                      name, similar == null ? "" : " Did you mean `" + similar.name() + "`?"));
    }
    return field;
  }

  private void chooseGroups(FileMetaData footer, FileFormat.Range range) {
    long row = 0;
    List<Group> chosen = new ArrayList<>();
    for (RowGroup group : footer.getRow_groups()) {
      long start = Long.MAX_VALUE;
      long bytes = 0;
      for (ColumnChunk chunk : group.getColumns()) {
        if (!chunk.isSetMeta_data() || chunk.isSetCrypto_metadata() || chunk.isSetFile_path()) {
          throw new Unreadable("Columns that are encrypted, or in other files, are not supported.");
        }
        start = Math.min(start, Pages.start(chunk.getMeta_data()));
        bytes += chunk.getMeta_data().getTotal_compressed_size();
      }
      if (group.getNum_rows() > 0 && start >= range.offset() && start < range.end()) {
        chosen.add(new Group(group, start, bytes, row));
      }
      row += group.getNum_rows();
    }
    chosen.sort(Comparator.comparingLong(Group::start));
    groups.addAll(chosen);
  }

  @Override
  public RowBatch read(int most) throws IOException {

    Group group = groups.element();
    try {
      if (!begun) {
        begin(group);
      }
      RowBatch rows = readRows((int) Math.min(most, group.rows() - given));
      given += rows.size();
      if (given == group.rows()) {
        groups.remove();
        lastByte = group.start + group.bytes;
        given = 0;
        begun = false;
      }
      return rows;
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  private void begin(Group group) throws IOException {
    for (ColumnReader column : columns) {
      for (LeafReader leaf : column.leaves) {
        leaf.begin(file, group.description.getColumns().get(leaf.node.chunk()).getMeta_data());
      }
    }
    for (long skipped = 0; skipped < given; ) {
      skipped += readRows((int) Math.min(Batch.TARGET_SIZE, given - skipped)).size();
    }
    begun = true;
  }

  /** A batch stops with the shortest page, so that no vector is joined from two. */
  private RowBatch readRows(int most) throws IOException {
    int rows = most;
    for (ColumnReader column : columns) {
      current = column.column;
      rows = Math.min(rows, column.available());
    }
    Vector[] vectors = new Vector[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      current = columns.get(i).column;
      vectors[i] = columns.get(i).read(rows);
    }
    current = null;
    return new RowBatch(vectors, null, rows);
  }

  /**
   * Sizes and indexes are not checked twice: the JVM finds those that a damaged file gets wrong.
   */
  private MillraceException failure(RuntimeException cause) {
    String place = current == null ? "" : ", column `" + current.name() + "`";
    if (!groups.isEmpty()) {
      place += ", at or after row " + (groups.element().firstRow + given + 1);
    }
    RuntimeException problem =
        cause instanceof Unreadable ? cause : Unreadable.damaged("its parts do not fit together");
    return new MillraceException(
        "Cannot read " + file.name() + place + ": " + problem.getMessage(), cause);
  }

  @Override
  public boolean isFinished() {
    return groups.isEmpty();
  }

  @Override
  public FileFormat.Range rest() {
    return new FileFormat.Range(groups.isEmpty() ? end : groups.element().start, given, end);
  }

  @Override
  public long reached() {
    Group group = groups.peek();
    return group == null
        ? lastByte
        : group.start + (long) ((double) group.bytes * (double) given / (double) group.rows());
  }

  @Override
  public long memoryBytes() {
    long bytes = 0;
    for (ColumnReader column : columns) {
      for (LeafReader leaf : column.leaves) {
        bytes += leaf.memoryBytes();
      }
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    for (ColumnReader column : columns) {
      for (LeafReader leaf : column.leaves) {
        leaf.close();
      }
    }
  }
}
