package dev.millrace.connectors.format;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.ObjectVector;
import dev.millrace.runtime.row.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column under construction. Values are set by row number, in any order of columns. */
public final class Column {
  private static final long[] NO_LONGS = {};
  private static final double[] NO_DOUBLES = {};
  private static final int[] NO_INTS = {};
  private static final Object[] NO_OBJECTS = {};

  private final DataType type;
  private final Layout layout;
  private final StringSpace strings;
  private long[] longs = NO_LONGS;
  private double[] doubles = NO_DOUBLES;
  private int[] starts = NO_INTS;
  private int[] lengths = NO_INTS;
  private @Nullable Object[] objects = NO_OBJECTS;
  private boolean @Nullable [] nulls;
  private int capacity;

  Column(DataType type, StringSpace strings) {
    this.type = type;
    this.layout = type.layout();
    this.strings = strings;
  }

  /** A column of one row, through which the members of a nested value pass. */
  public Column scratch(DataType memberType) {
    Column column = new Column(memberType, strings);
    column.grow(1);
    return column;
  }

  public DataType type() {
    return type;
  }

  public StringSpace strings() {
    return strings;
  }

  public void setLong(int row, long value) {
    longs[row] = value;
  }

  public void setDouble(int row, double value) {
    doubles[row] = value;
  }

  /** Points at bytes of the {@link StringSpace}. */
  public void setSlice(int row, int from, int to) {
    starts[row] = from;
    lengths[row] = to - from;
  }

  public void setNull(int row) {
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    nulls[row] = true;
    if (layout == Layout.OBJECT) {
      objects[row] = null;
    }
  }

  /** Sets a value that is boxed as {@link Layout} says. */
  public void set(int row, @Nullable Object value) {
    if (value == null) {
      setNull(row);
      return;
    }
    switch (layout) {
      case LONG -> longs[row] = (Long) value;
      case DOUBLE -> doubles[row] = (Double) value;
      case BYTES -> setBytes(row, (Bytes) value);
      case OBJECT -> objects[row] = value;
    }
  }

  /** Boxes the value of a {@link #scratch} column, and makes room for the next. */
  public @Nullable Object take() {
    Object value = get(0);
    clear(0);
    return value;
  }

  /** Boxes a value that has been set. */
  public @Nullable Object get(int row) {
    if (nulls != null && nulls[row]) {
      return null;
    }
    return switch (layout) {
      case LONG -> (Object) longs[row];
      case DOUBLE -> (Object) doubles[row];
      case BYTES -> new Bytes(strings.array(), starts[row], lengths[row]);
      case OBJECT -> objects[row];
    };
  }

  /** Lets a row be set anew. */
  public void clear(int row) {
    if (nulls != null) {
      nulls[row] = false;
    }
  }

  private void setBytes(int row, Bytes bytes) {
    int from = bytes.offset();
    if (bytes.array() != strings.array()) {
      ByteWriter appender = strings.appender();
      from = appender.size();
      appender.write(bytes.array(), bytes.offset(), bytes.length());
    }
    setSlice(row, from, from + bytes.length());
  }

  void grow(int rows) {
    capacity = rows;
    switch (layout) {
      case LONG -> longs = Arrays.copyOf(longs, rows);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, rows);
      case OBJECT -> objects = Arrays.copyOf(objects, rows);
      case BYTES -> {
        starts = Arrays.copyOf(starts, rows);
        lengths = Arrays.copyOf(lengths, rows);
      }
    }
    if (nulls != null) {
      nulls = Arrays.copyOf(nulls, rows);
    }
  }

  Vector build() {
    Vector vector =
        switch (layout) {
          case LONG -> new LongVector(longs, nulls);
          case DOUBLE -> new DoubleVector(doubles, nulls);
          case BYTES -> new BytesVector(strings.array(), starts, lengths, nulls);
          case OBJECT -> new ObjectVector(objects, nulls);
        };
    longs = NO_LONGS;
    doubles = NO_DOUBLES;
    starts = NO_INTS;
    lengths = NO_INTS;
    objects = NO_OBJECTS;
    nulls = null;
    return vector;
  }
}
