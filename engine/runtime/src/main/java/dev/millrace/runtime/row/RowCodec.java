package dev.millrace.runtime.row;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The stored form of chosen columns of a row: their {@link ValueCodec} forms, in order. */
public final class RowCodec {
  private final DataType[] types;
  private final int[] columns;

  /** Keeps the compiler from dropping the reads of {@link #prefetch}. */
  @SuppressWarnings("unused")
  private int touched;

  /** For whole rows. */
  public RowCodec(List<DataType> rowTypes) {
    this(rowTypes, IntStream.range(0, rowTypes.size()).toArray());
  }

  public RowCodec(List<DataType> rowTypes, int[] columns) {
    this.types = Arrays.stream(columns).mapToObj(rowTypes::get).toArray(DataType[]::new);
    this.columns = columns.clone();
  }

  /** Draws the batch's texts into the cache together, for a caller that writes all of its rows. */
  public void prefetch(RowBatch batch) {
    int sum = 0;
    for (int column : columns) {
      if (batch.column(column) instanceof BytesVector texts) {
        for (int row = 0; row < batch.size(); row++) {
          int length = texts.isNull(row) ? 0 : texts.lengths[row];
          if (length > 0) {
            int start = texts.starts[row];
            sum +=
                texts.data[start] + texts.data[start + length / 2] + texts.data[start + length - 1];
          }
        }
      }
    }
    touched = sum;
  }

  public void write(RowBatch batch, int row, ByteWriter out) {
    Vector[] vectors = batch.columns();
    for (int i = 0; i < columns.length; i++) {
      ValueCodec.write(types[i], vectors[columns[i]], row, out);
    }
  }

  /** Adds the values to the builder's columns from {@code first} on, without ending the row. */
  public void read(ByteReader in, RowBatchBuilder out, int first) {
    for (int i = 0; i < types.length; i++) {
      ValueCodec.read(types[i], in, out.column(first + i));
    }
  }
}
