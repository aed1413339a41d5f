package dev.millrace.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.format.Encoder;
import dev.millrace.connectors.format.FileFormat;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.RowBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;

/** Writes an Avro container file. */
final class ContainerWriter implements FileFormat.Writer {
  private static final int BLOCK_BYTES = 128 << 10;

  private final OutputStream file;
  private final Codec codec;
  private final Encoder encoder;
  private final byte[] marker;
  private ByteWriter block = new ByteWriter();
  private long records;

  ContainerWriter(OutputStream file, String schema, Codec codec, Encoder encoder)
      throws IOException {
    this.file = file;
    this.codec = codec;
    this.encoder = encoder;
    UUID random = UUID.randomUUID();
    ByteWriter header = new ByteWriter();
    header.writeLong(random.getMostSignificantBits());
    header.writeLong(random.getLeastSignificantBits());
    this.marker = header.toArray();
    header.reset().write(Blocks.MAGIC);
    header.writeVarLong(2);
    for (String text : List.of(Blocks.SCHEMA_KEY, schema, Blocks.CODEC_KEY, codec.label())) {
      byte[] bytes = text.getBytes(UTF_8);
      header.writeSized(bytes, 0, bytes.length);
    }
    header.writeByte(0);
    header.write(marker);
    file.write(header.toArray());
  }

  @Override
  public void write(RowBatch rows) throws IOException {
    for (int row = 0; row < rows.size(); row++) {
      encoder.encode(rows, row, block);
      records++;
      if (block.size() >= BLOCK_BYTES) {
        endBlock();
      }
    }
  }

  @Override
  public long bufferedBytes() {
    return block.size();
  }

  @Override
  public void flush() throws IOException {
    endBlock();
    block = new ByteWriter();
  }

  @Override
  public void finish() throws IOException {
    endBlock();
  }

  private void endBlock() throws IOException {
    if (records == 0) {
      return;
    }
    byte[] stored = codec.compress(block.toArray());
    block.reset().writeVarLong(records);
    block.writeSized(stored, 0, stored.length);
    block.write(marker);
    file.write(block.array(), 0, block.size());
    block.reset();
    records = 0;
  }
}
