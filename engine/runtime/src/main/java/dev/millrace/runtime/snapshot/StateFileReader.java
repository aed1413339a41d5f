package dev.millrace.runtime.snapshot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.storage.DamagedStateException;
import dev.millrace.runtime.storage.Documents;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.store.StoredEntry;
import dev.millrace.runtime.store.TableId;
import dev.millrace.runtime.util.Json;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Reads a state file, and trusts no byte before its checksum has matched. */
final class StateFileReader {
  /** Takes entries, each with the position of its table in {@link #tables}. */
  interface Entries {
    void accept(int table, StoredEntry entry);
  }

  private final Storage storage;
  private final StateFile file;
  private final FileIndex index;

  StateFileReader(Storage storage, StateFile file) throws IOException {
    this.storage = storage;
    this.file = file;
    checkHeader();
    try (InputStream in = open(file.indexOffset())) {
      byte[] json = readBlock(in, file.indexOffset(), file.size(), new CRC32C());
      if (Framing.checksum(json, json.length) != file.checksum()) {
        throw damaged("it is not the file that the snapshot recorded");
      }
      if (in.read() >= 0) {
        throw damaged("it is longer than the " + file.size() + " bytes that were written");
      }
      index = Json.read(json, FileIndex.class);
    }
  }

  List<TableId> tables() {
    return index.tables();
  }

  /** Reads the key groups from {@code start} up to {@code end}, which lie within the file's. */
  void read(int start, int end, Entries entries) throws IOException {
    readBlocks(
        index.offsets().get(start - file.startKeyGroup()),
        index.offsets().get(end - file.startKeyGroup()),
        block -> decode(block, entries));
  }

  void verify() throws IOException {
    if (readBlocks(Framing.FILE_HEADER, file.indexOffset(), block -> {})
        != index.blocksChecksum()) {
      throw damaged("its blocks are not the ones that its index recorded");
    }
  }

  /** Returns the checksum of the blocks' headers. */
  private int readBlocks(long from, long to, Consumer<byte[]> blocks) throws IOException {
    CRC32C headers = new CRC32C();
    try (InputStream in = new BufferedInputStream(open(from))) {
      for (long position = from; position < to; ) {
        byte[] block = readBlock(in, position, to, headers);
        blocks.accept(block);
        position += Framing.BLOCK_HEADER + block.length;
      }
    }
    return (int) headers.getValue();
  }

  private void decode(byte[] block, Entries entries) {
    ByteReader in = ByteReader.of(block);
    StoredEntry entry = new StoredEntry();
    entry.array = block;
    int table = 0;
    while (in.remaining() > 0) {
      int tag = in.readVarInt();
      if (tag >= 0) {
        table = tag;
        int keyLength = in.readVarInt();
        entry.key.point(block, in.skip(keyLength), keyLength);
      }
      entry.subkeyLength = in.readVarInt();
      entry.subkeyOffset = in.skip(entry.subkeyLength);
      entry.valueLength = in.readVarInt();
      entry.valueOffset = in.skip(entry.valueLength);
      entry.stamp = index.tables().get(table).stamped() ? in.readVarLong() : 0;
      entries.accept(table, entry);
    }
  }

  private void checkHeader() throws IOException {
    byte[] header;
    try (InputStream in = open(0)) {
      header = readFully(in, Framing.FILE_HEADER);
    }
    int version = Words.getInt(header, Framing.MAGIC.length());
    if (!new String(header, US_ASCII).startsWith(Framing.MAGIC) || version < 1) {
      throw damaged("it does not begin like a Millrace state file");
    }
    if (version > Framing.VERSION) {
      throw new DamagedStateException(
          "%s has format version %s, and this Millrace reads up to %s. Use a newer Millrace."
              .formatted(storage.describe(file.path()), version, Framing.VERSION));
    }
  }

  private byte[] readBlock(InputStream in, long position, long limit, CRC32C headers)
      throws IOException {
    byte[] header = readFully(in, Framing.BLOCK_HEADER);
    headers.update(header);
    int length = Words.getInt(header, 0);
    if (length <= 0 || length > limit - position - Framing.BLOCK_HEADER) {
      throw damaged("the block at byte " + position + " has an impossible length");
    }
    byte[] block = readFully(in, length);
    if (Framing.checksum(block, length) != Words.getInt(header, Integer.BYTES)) {
      throw damaged("the checksum of the block at byte " + position + " does not match");
    }
    return block;
  }

  private byte[] readFully(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw damaged("it is shorter than the " + file.size() + " bytes that were written");
    }
    return bytes;
  }

  private InputStream open(long offset) throws IOException {
    try {
      return storage.open(file.path(), offset);
    } catch (NoSuchFileException missing) {
      throw damaged("it is missing");
    }
  }

  private DamagedStateException damaged(String cause) {
    return Documents.damaged(storage.describe(file.path()), cause);
  }
}
