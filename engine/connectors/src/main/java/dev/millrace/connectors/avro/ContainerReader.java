package dev.millrace.connectors.avro;

import dev.millrace.connectors.format.BadRecords;
import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.FileFormat;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.Rows;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Reads a range of an Avro container file, by the schema in its header. */
final class ContainerReader implements FileFormat.Reader {
  private final String name;
  private final long end;
  private final BadRecords badRecords;
  private final Blocks blocks;
  private final Rows rows;
  private final ValueReader reader;
  private final ValueReader skipper;
  private final AvroInput in = new AvroInput();
  private Blocks.Block block = new Blocks.Block(0, 0, new byte[0]);

  /** How many of the block's records have been read. */
  private long taken;

  ContainerReader(
      FileFormat.Input file,
      FileFormat.Range range,
      List<Field> columns,
      int[] wanted,
      Notices notices,
      BadRecords badRecords)
      throws IOException {
    this.name = file.name();
    this.end = Math.min(range.end(), file.size());
    this.badRecords = badRecords;
    this.blocks = new Blocks(file, range.offset());
    this.rows = new Rows(columns, wanted);
    List<Field> fields = Arrays.stream(wanted).mapToObj(columns::get).toList();
    this.reader = RecordReaders.of(blocks.schema(), null, fields, rows, notices);
    this.skipper = new Skippers().of(blocks.schema());
    if (range.records() > 0) {
      nextBlock();
      for (; taken < range.records(); taken++) {
        skipRecord();
      }
    }
  }

  @Override
  public RowBatch read(int most) throws IOException {
    if (taken >= block.records() && !isFinished()) {
      nextBlock();
    }
    for (long last = Math.min(block.records(), taken + most); taken < last; taken++) {
      int start = in.position;
      try {
        reader.read(in, rows.beginRow());
        rows.endRow();
      } catch (MalformedRecordException e) {
        rows.abandonRow();
        in.point(block.data(), start, block.data().length - Decoder.PADDING);
        skipRecord();
        badRecords.add(
            "%s, record %d of the block at byte %d".formatted(name, taken + 1, block.offset()),
            new Bytes(in.data, start, in.position - start),
            e);
      }
    }
    if (taken == block.records() && in.remaining() > 0) {
      throw blocks.damaged(block.offset(), "bytes follow its last record");
    }
    return rows.build();
  }

  @Override
  public boolean isFinished() {
    return taken >= block.records() && blocks.offset() >= end;
  }

  @Override
  public FileFormat.Range rest() {
    return taken < block.records()
        ? new FileFormat.Range(block.offset(), taken, end)
        : new FileFormat.Range(blocks.offset(), 0, end);
  }

  @Override
  public void close() throws IOException {
    blocks.close();
  }

  private void nextBlock() throws IOException {
    block = blocks.next();
    taken = 0;
    in.point(block.data(), 0, block.data().length - Decoder.PADDING);
    rows.pointInto(block.data());
  }

  /** If that fails, nothing says where the next record begins. */
  private void skipRecord() {
    try {
      skipper.read(in, 0);
    } catch (MalformedRecordException e) {
      throw blocks.damaged(block.offset(), "record " + (taken + 1) + " does not follow the schema");
    }
  }
}
