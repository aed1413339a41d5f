package dev.millrace.connectors.file.reading;

import dev.millrace.connectors.format.BadRecords;
import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.RecordStarts;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a table's files hold, as far as reading and splitting them goes. */
public sealed interface Content {
  ChangeMode changeMode();

  /** What the format offers to metadata columns. */
  List<Field> metadata();

  boolean canSplit(String path);

  /** Whether a position counts the bytes of the file itself, each of which is read in turn. */
  boolean isPlainText(String path);

  /** For one subtask. */
  Opener opener(int[] wanted, Notices notices, BadRecords badRecords);

  /** Opens the files of one subtask. */
  @FunctionalInterface
  interface Opener {
    FileFormat.Reader open(FileFormat.Input file, FileFormat.Range range) throws IOException;
  }

  /**
   * Lines of records, which may be compressed. Without a way to find their starts, files stay
   * whole.
   */
  record Lines(Format.Decoding decoding, @Nullable RecordStarts starts) implements Content {
    @Override
    public ChangeMode changeMode() {
      return decoding.changeMode();
    }

    @Override
    public List<Field> metadata() {
      return decoding.metadata();
    }

    @Override
    public boolean canSplit(String path) {
      return starts != null && isPlainText(path);
    }

    @Override
    public boolean isPlainText(String path) {
      return Compression.of(path) == Compression.NONE;
    }

    /** All files share a decoder, which keeps what it has learnt about their records. */
    @Override
    public Opener opener(int[] wanted, Notices notices, BadRecords badRecords) {
      Decoder decoder = decoding.decoders().create(wanted, notices);
      return (file, range) -> new LineReader(file, range, starts, decoder, badRecords);
    }
  }

  /** Blocks in a format's own container. */
  record Container(FileFormat.Reading reading) implements Content {
    @Override
    public ChangeMode changeMode() {
      return ChangeMode.APPEND;
    }

    @Override
    public List<Field> metadata() {
      return List.of();
    }

    @Override
    public boolean canSplit(String path) {
      return true;
    }

    @Override
    public boolean isPlainText(String path) {
      return false;
    }

    @Override
    public Opener opener(int[] wanted, Notices notices, BadRecords badRecords) {
      return (file, range) -> reading.open(file, range, wanted, notices, badRecords);
    }
  }
}
