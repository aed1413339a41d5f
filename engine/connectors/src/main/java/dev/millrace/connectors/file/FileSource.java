package dev.millrace.connectors.file;

import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.format.Notices;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.SourceReader;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.row.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads each file of a table as one split, whose id is the file's path. */
final class FileSource implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(FileSource.class);

  private final FileTable table;
  private final Format.Decoding decoding;
  private final int[] columns;
  private final List<FileMetadata> metadata;

  /** The table's columns that the decoder gives, in its order. */
  private final List<Integer> decoded;

  private final List<Integer> stored;

  FileSource(
      FileTable table, Format.Decoding decoding, int[] columns, List<FileMetadata> metadata) {
    this.table = table;
    this.decoding = decoding;
    this.columns = columns;
    this.metadata = metadata;
    this.stored = Arrays.stream(table.stored).boxed().toList();
    this.decoded = Arrays.stream(columns).boxed().distinct().filter(stored::contains).toList();
  }

  @Override
  public boolean isBounded() {
    return table.monitorInterval == null;
  }

  @Override
  public SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored) {
    return new FileEnumerator(table, restored);
  }

  @Override
  public SourceReader createReader(SubtaskContext context) {
    return new Reader(context);
  }

  /** All files of a subtask share a decoder, which keeps what it has learnt about their records. */
  private final class Reader implements SourceReader {
    private final Decoder decoder;
    private final RecordSize recordSize = new RecordSize();
    private String place = "";
    private LongSupplier line = () -> 0;

    Reader(SubtaskContext context) {
      int[] wanted = decoded.stream().mapToInt(stored::indexOf).toArray();
      decoder =
          decoding.decoders().create(wanted, new Notices(this::tell, context::countUnreadable));
    }

    @Override
    public long backlog(Split split) {
      FilePosition position = FilePosition.decode(split.position());
      return recordSize.recordsIn(position.size() - position.offset());
    }

    @Override
    public SplitReader open(Split split) {
      Path file = Path.of(split.id());
      FilePosition position = FilePosition.decode(split.position());
      List<OutputColumn> output = new ArrayList<>();
      for (int column : columns) {
        Field field = table.columns.get(column);
        output.add(
            decoded.contains(column)
                ? OutputColumn.decoded(decoded.indexOf(column))
                : OutputColumn.constant(field.type(), table.partitioning.value(file, field)));
      }
      metadata.forEach(it -> output.add(OutputColumn.constant(it.type, it.value(file, position))));
      return new FileSplitReader(
          file,
          position,
          decoder,
          output,
          recordSize,
          records -> {
            place = split.id();
            line = records::line;
          });
    }

    private void tell(String notice) {
      LOG.warn("{}, line {}: {}", place, line.getAsLong(), notice);
    }
  }
}
