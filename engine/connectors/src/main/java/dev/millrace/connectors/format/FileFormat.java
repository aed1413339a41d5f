package dev.millrace.connectors.format;

import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/**
 * A format whose files are not lines of records, but blocks of inserts in a container of its own.
 * Tables of files use these methods in place of those of {@link Format}, with the same options.
 */
public interface FileFormat extends Format {
  Reading reading(List<Field> columns, Options options);

  Writing writing(List<Field> columns, Options options);

  /** A file that is being read. */
  interface Input {
    /** Names it in messages. */
    String name();

    long size() throws IOException;

    /** The bytes from one offset up to another, or to the file's end. Several may be open. */
    InputStream open(long from, long to) throws IOException;
  }

  /**
   * The blocks that begin at or after {@code offset} and before {@code end}. Neither need be the
   * start of a block.
   *
   * @param records how many records of the first block have been read already
   */
  record Range(long offset, long records, long end) {}

  /** How one table's files are read. */
  @FunctionalInterface
  interface Reading {
    /** A reader whose rows hold the columns at the given distinct indexes. */
    Reader open(Input file, Range range, int[] wanted, Notices notices, BadRecords badRecords)
        throws IOException;
  }

  /** Reads a range of one file. */
  interface Reader {
    /** At most so many rows, which may be none. Not called once it is finished. */
    RowBatch read(int most) throws IOException;

    boolean isFinished();

    /** What is left to read. */
    Range rest();

    /** About how far into the file's own bytes the rows so far reach, to estimate what is left. */
    default long reached() {
      return rest().offset();
    }

    /** How much it holds. If many readers hold much, some are closed and later opened again. */
    default long memoryBytes() {
      return 0;
    }

    void close() throws IOException;
  }

  /** How one table's files are written. */
  @FunctionalInterface
  interface Writing {
    Writer open(OutputStream file) throws IOException;
  }

  /** Writes one file. It may be dropped without being finished. */
  interface Writer {
    void write(RowBatch rows) throws IOException;

    /** About how many bytes it holds back. */
    long bufferedBytes();

    /** Ends the block, and frees its memory. */
    void flush() throws IOException;

    /** Writes all that is left. It need not close the stream. */
    void finish() throws IOException;
  }
}
