package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.store.FrozenTable;
import dev.millrace.runtime.store.StoredEntry;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** Writes frozen tables as one state file. */
final class StateFileWriter {
  private static final int BLOCK_SIZE = 1 << 16;

  private final OutputStream out;
  private final ByteWriter block = new ByteWriter(1024);
  private final CRC32C headers = new CRC32C();
  private long position;

  StateFileWriter(OutputStream out) {
    this.out = out;
  }

  StateFile write(String path, List<FrozenTable> tables, int maxParallelism) throws IOException {
    out.write(Framing.fileHeader());
    position = Framing.FILE_HEADER;
    List<FrozenTable.Reader> readers = tables.stream().map(t -> t.read(maxParallelism)).toList();
    int start = readers.stream().mapToInt(FrozenTable.Reader::keyGroup).min().orElse(0);
    List<Long> offsets = new ArrayList<>(List.of(position));
    int end = start;
    for (int next = start; !readers.isEmpty() && next != FrozenTable.Reader.END; end++) {
      if (end == next) {
        next = writeKeyGroup(end, tables, readers);
      }
      offsets.add(position);
    }
    long indexOffset = position;
    block.write(
        Json.write(
            new FileIndex(
                tables.stream().map(FrozenTable::id).toList(), offsets, (int) headers.getValue())));
    int checksum = Framing.checksum(block.array(), block.size());
    endBlock();
    long entries = tables.stream().mapToLong(FrozenTable::entries).sum();
    return new StateFile(
        path, position, entries, maxParallelism, start, end, indexOffset, checksum);
  }

  /** Returns the next key group that has entries. */
  private int writeKeyGroup(int group, List<FrozenTable> tables, List<FrozenTable.Reader> readers)
      throws IOException {
    int next = FrozenTable.Reader.END;
    for (int table = 0; table < readers.size(); table++) {
      FrozenTable.Reader reader = readers.get(table);
      for (; reader.keyGroup() == group; reader.advance()) {
        // Each block can be read alone, so its first entry spells out its key.
        boolean sameKey = reader.continuesKey() && block.size() > 0;
        writeEntry(table, reader.entry(), sameKey, tables.get(table).id().stamped());
        if (block.size() >= BLOCK_SIZE) {
          endBlock();
        }
      }
      next = Math.min(next, reader.keyGroup());
    }
    endBlock();
    return next;
  }

  private void writeEntry(int table, StoredEntry entry, boolean sameKey, boolean stamped) {
    block.writeVarLong(sameKey ? -1 : table);
    if (!sameKey) {
      block.writeSized(entry.key.array(), entry.key.offset(), entry.key.length());
    }
    block.writeSized(entry.array, entry.subkeyOffset, entry.subkeyLength);
    block.writeSized(entry.array, entry.valueOffset, entry.valueLength);
    if (stamped) {
      block.writeVarLong(entry.stamp);
    }
  }

  private void endBlock() throws IOException {
    if (block.size() > 0) {
      byte[] header = new byte[Framing.BLOCK_HEADER];
      Words.setInt(header, 0, block.size());
      Words.setInt(header, Integer.BYTES, Framing.checksum(block.array(), block.size()));
      headers.update(header);
      out.write(header);
      out.write(block.array(), 0, block.size());
      position += header.length + block.size();
      block.reset();
    }
  }
}
