package dev.millrace.connectors.file.reading;

import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.store.FileStore;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.connector.Split;
import java.util.ArrayList;
import java.util.List;

/**
 * A file, or a range of one, and how far it has been read.
 *
 * @param size the file's size when it was found
 * @param modified its time of modification then, in epoch milliseconds
 * @param start where the range began
 * @param seal a checksum of the last bytes read, to recognise the file by when reading goes on
 * @param mayBeMended whether the job has stopped since the size was taken
 */
public record FileSplit(
    String path,
    long size,
    long modified,
    long start,
    FileFormat.Range rest,
    long seal,
    boolean mayBeMended) {
  /** The end of a range that is not cut from a larger one. */
  static final long WHOLE = Long.MAX_VALUE;

  static final long UNSEALED = -1;

  /** Between the path and the start in an id. No path holds it. */
  private static final char SEPARATOR = '\0';

  private static final int MOST_PIECES_PER_SUBTASK = 256;

  public static FileSplit of(FileStore.Entry file) {
    return new FileSplit(
        file.path(),
        file.size(),
        file.modified(),
        0,
        new FileFormat.Range(0, 0, WHOLE),
        UNSEALED,
        false);
  }

  public static FileSplit decode(Split split) {
    ByteReader in = ByteReader.of(split.position());
    int separator = split.id().lastIndexOf(SEPARATOR);
    return new FileSplit(
        separator < 0 ? split.id() : split.id().substring(0, separator),
        in.readVarLong(),
        in.readVarLong(),
        in.readVarLong(),
        new FileFormat.Range(in.readVarLong(), in.readVarLong(), in.readVarLong()),
        in.readVarLong(),
        in.readByte() != 0);
  }

  public Split encode() {
    ByteWriter out = new ByteWriter();
    for (long number :
        new long[] {size, modified, start, rest.offset(), rest.records(), rest.end(), seal}) {
      out.writeVarLong(number);
    }
    out.writeByte(mayBeMended ? 1 : 0);
    return new Split(start == 0 ? path : path + SEPARATOR + start, out.toArray());
  }

  boolean isWhole() {
    return rest.end() == WHOLE;
  }

  /** How many bytes of the file are left, if a position counts those. */
  public long bytesLeft() {
    return Math.max(0, Math.min(size, rest.end()) - rest.offset());
  }

  public FileSplit afterRestart() {
    return new FileSplit(path, size, modified, start, rest, seal, true);
  }

  FileSplit withSize(long other) {
    return new FileSplit(path, other, modified, start, rest, seal, false);
  }

  FileSplit at(FileFormat.Range left, long newSeal) {
    return new FileSplit(path, size, modified, start, left, newSeal, mayBeMended);
  }

  /** Equal pieces of at most about that size, as many for each subtask. */
  public List<FileSplit> cut(long pieceBytes, int parallelism) {
    long left = bytesLeft();
    if (parallelism == 1 || left <= Math.max(pieceBytes, parallelism)) {
      return List.of(this);
    }
    long rounds = Math.min(MOST_PIECES_PER_SUBTASK, (left - 1) / pieceBytes / parallelism + 1);
    long step = (left - 1) / (rounds * parallelism) + 1;
    long end = rest.offset() + left;
    List<FileSplit> pieces = new ArrayList<>();
    pieces.add(at(new FileFormat.Range(rest.offset(), rest.records(), rest.offset() + step), seal));
    for (long from = rest.offset() + step; from < end; from += step) {
      FileFormat.Range range = new FileFormat.Range(from, 0, Math.min(end, from + step));
      pieces.add(new FileSplit(path, size, modified, from, range, UNSEALED, false));
    }
    return pieces;
  }
}
