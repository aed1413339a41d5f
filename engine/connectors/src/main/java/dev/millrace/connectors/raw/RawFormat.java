package dev.millrace.connectors.raw;

import dev.millrace.connectors.format.Encoder;
import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.format.RecordStarts;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.table.ChangeMode;
import java.util.List;

/** The whole record is the value of the table's one column. */
public final class RawFormat implements Format {
  @Override
  public String name() {
    return "raw";
  }

  @Override
  public Decoding decoding(List<Field> columns, Options options) {
    RawValue value = RawValue.of(columns, options);
    return new Decoding(
        ChangeMode.APPEND, (wanted, notices) -> new RawDecoder(value, wanted, notices));
  }

  @Override
  public RecordStarts recordStarts(Options options) {
    return RecordStarts.LINES;
  }

  @Override
  public Encoding encoding(List<Field> columns, Options options) {
    RawValue value = RawValue.of(columns, options);
    Encoder encoder =
        new Encoder() {
          @Override
          public void encode(RowBatch batch, int row, ByteWriter out) {
            value.encode(batch, row, out);
          }

          @Override
          public boolean isNull(RowBatch batch, int row) {
            return batch.column(0).isNull(row);
          }
        };
    return new Encoding(ChangeMode.APPEND, () -> encoder);
  }
}
