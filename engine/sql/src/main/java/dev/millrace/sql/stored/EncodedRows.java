package dev.millrace.sql.stored;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows in the form of a {@code RowCodec}, one copy each, and turns them into vectors a
 * column at a time.
 */
public final class EncodedRows {
  private static final int TARGET_BYTES = 1 << 19;

  private final List<DataType> types;
  private final int[] allColumns;
  private final boolean hasStrings;
  private final ByteWriter bytes = new ByteWriter();
  private final ByteReader reader = new ByteReader();
  private int[] starts = new int[64];
  private int[] positions = new int[0];
  private int size;
  private boolean @Nullable [] nulls;

  public EncodedRows(List<DataType> types) {
    this.types = types;
    this.allColumns = IntStream.range(0, types.size()).toArray();
    this.hasStrings = types.stream().anyMatch(type -> type.layout() == Layout.BYTES);
  }

  /** Starts a row, which the caller then writes. */
  public ByteWriter add() {
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
    }
    starts[size++] = bytes.size();
    return bytes;
  }

  /** Adds what is left in the reader, and leaves it where it is. */
  public void add(ByteReader row) {
    add().write(row.array(), row.position(), row.remaining());
  }

  public void addNulls() {
    int at = add().size();
    Arrays.fill(bytes.reserve(types.size()), at, at + types.size(), (byte) 0);
    bytes.setSize(at + types.size());
  }

  public int size() {
    return size;
  }

  public boolean isFull() {
    return size >= Batch.TARGET_SIZE || bytes.size() >= TARGET_BYTES;
  }

  /** Points a reader at one row. */
  public ByteReader get(int row, ByteReader into) {
    int end = row + 1 < size ? starts[row + 1] : bytes.size();
    return into.point(bytes.array(), starts[row], end - starts[row]);
  }

  public void clear() {
    size = 0;
    bytes.reset();
  }

  /** Hands over all columns, and starts anew. */
  public Vector[] take() {
    Vector[] columns = decode(hasStrings ? bytes.toArray() : bytes.array(), 0, allColumns);
    clear();
    return columns;
  }

  /**
   * Some columns, valid until the next change.
   *
   * @param prefix how many bytes of each row come before its values
   * @param columns in ascending order
   */
  public Vector[] peek(int prefix, int[] columns) {
    return decode(bytes.array(), prefix, columns);
  }

  /** Steps over one value. */
  static void skip(DataType type, ByteReader in) {
    Layout layout = type.layout();
    if (layout == Layout.OBJECT) {
      ValueCodec.read(type, in);
    } else if (in.readByte() != 0) {
      if (layout == Layout.LONG) {
        in.readVarLong();
      } else {
        in.skip(layout == Layout.DOUBLE ? Long.BYTES : in.readVarInt());
      }
    }
  }

  private Vector[] decode(byte[] data, int prefix, int[] columns) {
    if (positions.length < size) {
      positions = new int[starts.length];
    }
    for (int row = 0; row < size; row++) {
      positions[row] = starts[row] + prefix;
    }
    Vector[] vectors = new Vector[columns.length];
    for (int column = 0, next = 0; next < columns.length; column++) {
      DataType type = types.get(column);
      nulls = null;
      if (column == columns[next]) {
        vectors[next++] =
            switch (type.layout()) {
              case LONG -> longs(data);
              case DOUBLE -> doubles(data);
              case BYTES -> strings(data);
              case OBJECT -> objects(data, type);
            };
      } else {
        for (int row = 0; row < size; row++) {
          skip(type, at(data, row));
          positions[row] = reader.position();
        }
      }
    }
    return vectors;
  }

  private Vector longs(byte[] data) {
    long[] values = new long[size];
    for (int row = 0; row < size; row++) {
      if (isPresent(data, row)) {
        values[row] = reader.readVarLong();
      }
      positions[row] = reader.position();
    }
    return new LongVector(values, nulls);
  }

  private Vector doubles(byte[] data) {
    double[] values = new double[size];
    for (int row = 0; row < size; row++) {
      if (isPresent(data, row)) {
        values[row] = Double.longBitsToDouble(reader.readLong());
      }
      positions[row] = reader.position();
    }
    return new DoubleVector(values, nulls);
  }

  private Vector strings(byte[] data) {
    int[] offsets = new int[size];
    int[] lengths = new int[size];
    for (int row = 0; row < size; row++) {
      if (isPresent(data, row)) {
        lengths[row] = reader.readVarInt();
        offsets[row] = reader.skip(lengths[row]);
      }
      positions[row] = reader.position();
    }
    return new BytesVector(data, offsets, lengths, nulls);
  }

  private Vector objects(byte[] data, DataType type) {
    VectorBuilder values = new VectorBuilder(Layout.OBJECT, size);
    for (int row = 0; row < size; row++) {
      ValueCodec.read(type, at(data, row), values);
      positions[row] = reader.position();
    }
    return values.build();
  }

  private ByteReader at(byte[] data, int row) {
    return reader.point(data, positions[row], data.length - positions[row]);
  }

  private boolean isPresent(byte[] data, int row) {
    if (at(data, row).readByte() != 0) {
      return true;
    }
    if (nulls == null) {
      nulls = new boolean[size];
    }
    nulls[row] = true;
    return false;
  }
}
