package dev.millrace.connectors.parquet;

import dev.millrace.connectors.format.FileFormat;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;

/** Writes one file, and holds one row group in memory. */
final class ParquetWriter implements FileFormat.Writer {
  /** In the form that the reference library parses. */
  private static final String CREATED_BY = "millrace version 1.0.0 (build 1)";

  private final OutputStream file;
  private final ParquetSettings settings;
  private final List<SchemaElement> schema = new ArrayList<>();
  private final List<Shredder> columns = new ArrayList<>();
  private final List<Shredder> leaves;
  private final List<RowGroup> groups = new ArrayList<>();
  private long offset = Footer.MAGIC.length();
  private long rows;
  private long bufferedBytes;

  ParquetWriter(OutputStream file, List<Field> fields, ParquetSettings settings)
      throws IOException {
    this.file = file;
    this.settings = settings;
    schema.add(new SchemaElement("schema").setNum_children(fields.size()));
    for (Field field : fields) {
      columns.add(new Shredder(List.of(field.name()), field.type(), 0, 0, settings, schema));
    }
    this.leaves = columns.stream().flatMap(column -> column.leaves().stream()).toList();
    file.write(Footer.MAGIC.getBytes(StandardCharsets.US_ASCII));
  }

  @Override
  public void write(RowBatch batch) throws IOException {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).write(batch.column(i), batch.size());
    }
    rows += batch.size();
    bufferedBytes = 0;
    for (Shredder leaf : leaves) {
      bufferedBytes += leaf.memoryBytes();
    }
    if (bufferedBytes >= settings.blockBytes) {
      flush();
    }
  }

  @Override
  public long bufferedBytes() {
    return bufferedBytes;
  }

  @Override
  public void flush() throws IOException {
    if (rows == 0) {
      return;
    }
    List<ColumnChunk> chunks = new ArrayList<>();
    long start = offset;
    long unpackedBytes = 0;
    for (Shredder leaf : leaves) {
      ColumnMetaData chunk = leaf.endChunk(file, offset);
      chunks.add(new ColumnChunk(0).setMeta_data(chunk));
      offset += chunk.getTotal_compressed_size();
      unpackedBytes += chunk.getTotal_uncompressed_size();
    }
    groups.add(
        new RowGroup(chunks, unpackedBytes, rows)
            .setFile_offset(start)
            .setTotal_compressed_size(offset - start));
    rows = 0;
    bufferedBytes = 0;
  }

  @Override
  public void finish() throws IOException {
    flush();
    long allRows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    Footer.write(
        new FileMetaData(1, schema, allRows, groups)
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(leaves.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
        file);
  }
}
