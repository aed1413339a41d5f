package dev.millrace.connectors.file;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;

/**
 * How far a file has been read.
 *
 * @param size the file's size when it was found
 * @param modified its time of modification then, in epoch milliseconds
 * @param offset counts the bytes after any decompression
 * @param seal a checksum of the last bytes read, to recognise the file by when reading goes on
 */
record FilePosition(long size, long modified, long offset, long line, long seal) {
  FilePosition withSize(long other) {
    return new FilePosition(other, modified, offset, line, seal);
  }

  static FilePosition decode(byte[] bytes) {
    ByteReader in = ByteReader.of(bytes);
    return new FilePosition(
        in.readVarLong(), in.readVarLong(), in.readVarLong(), in.readVarLong(), in.readVarLong());
  }

  byte[] encode() {
    ByteWriter out = new ByteWriter();
    out.writeVarLong(size);
    out.writeVarLong(modified);
    out.writeVarLong(offset);
    out.writeVarLong(line);
    out.writeVarLong(seal);
    return out.toArray();
  }
}
