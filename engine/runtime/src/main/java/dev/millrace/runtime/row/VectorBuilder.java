package dev.millrace.runtime.row;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects the values of one column. Only the adders for its layout may be called. */
public final class VectorBuilder {
  private static final int MIN_CAPACITY = 16;
  private static final long[] NO_LONGS = {};
  private static final double[] NO_DOUBLES = {};
  private static final int[] NO_INTS = {};
  private static final Object[] NO_OBJECTS = {};

  private final Layout layout;
  private long[] longs = NO_LONGS;
  private double[] doubles = NO_DOUBLES;
  private @Nullable Object[] objects = NO_OBJECTS;
  private int[] starts = NO_INTS;
  private int[] lengths = NO_INTS;
  private ByteWriter data = new ByteWriter(0);
  private boolean @Nullable [] nulls;
  private int size;
  private int capacity;

  // The last vector's size is the best guess at the next one's.
  private int expectedSize;
  private int expectedBytes;

  public VectorBuilder(Layout layout) {
    this(layout, MIN_CAPACITY);
  }

  public VectorBuilder(Layout layout, int expectedSize) {
    this.layout = layout;
    this.expectedSize = expectedSize;
  }

  public Layout layout() {
    return layout;
  }

  public int size() {
    return size;
  }

  /** How many bytes of strings it holds. */
  public int dataSize() {
    return data.size();
  }

  public void addLong(long value) {
    int row = nextRow();
    longs[row] = value;
  }

  public void addDouble(double value) {
    int row = nextRow();
    doubles[row] = value;
  }

  /** Copies the bytes. */
  public void addBytes(byte[] source, int offset, int length) {
    int row = nextRow();
    starts[row] = data.size();
    lengths[row] = length;
    data.write(source, offset, length);
  }

  public void addNull() {
    int row = nextRow();
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    nulls[row] = true;
  }

  /** Adds a value that is boxed as {@link Layout} says. */
  public void add(@Nullable Object value) {
    if (value == null) {
      addNull();
      return;
    }
    switch (layout) {
      case LONG -> addLong((Long) value);
      case DOUBLE -> addDouble((Double) value);
      case BYTES -> {
        Bytes bytes = (Bytes) value;
        addBytes(bytes.array(), bytes.offset(), bytes.length());
      }
      case OBJECT -> {
        int row = nextRow();
        objects[row] = value;
      }
    }
  }

  public void addFrom(Vector source, int row) {
    if (source.isNull(row)) {
      addNull();
    } else if (source instanceof LongVector vector) {
      addLong(vector.values[row]);
    } else if (source instanceof BytesVector vector) {
      addBytes(vector.data, vector.starts[row], vector.lengths[row]);
    } else if (source instanceof DoubleVector vector) {
      addDouble(vector.values[row]);
    } else {
      add(source.get(row));
    }
  }

  /** Takes back the values from that row on. */
  public void truncate(int rows) {
    if (rows < size) {
      if (nulls != null) {
        Arrays.fill(nulls, rows, size, false);
      }
      if (layout == Layout.OBJECT) {
        Arrays.fill(objects, rows, size, null);
      }
      size = rows;
    }
  }

  /** Hands over the values, and starts anew. */
  public Vector build() {
    Vector vector =
        switch (layout) {
          case LONG -> new LongVector(longs, nulls);
          case DOUBLE -> new DoubleVector(doubles, nulls);
          case BYTES -> new BytesVector(data.array(), starts, lengths, nulls);
          case OBJECT -> new ObjectVector(objects, nulls);
        };
    expectedSize = size;
    expectedBytes = data.size() + data.size() / 8;
    longs = NO_LONGS;
    doubles = NO_DOUBLES;
    objects = NO_OBJECTS;
    starts = NO_INTS;
    lengths = NO_INTS;
    data = new ByteWriter(0);
    nulls = null;
    size = 0;
    capacity = 0;
    return vector;
  }

  private int nextRow() {
    if (size == capacity) {
      grow();
    }
    return size++;
  }

  private void grow() {
    if (capacity == 0) {
      data.reserve(expectedBytes);
    }
    capacity = Math.max(Math.max(MIN_CAPACITY, expectedSize), 2 * capacity);
    switch (layout) {
      case LONG -> longs = Arrays.copyOf(longs, capacity);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, capacity);
      case OBJECT -> objects = Arrays.copyOf(objects, capacity);
      case BYTES -> {
        starts = Arrays.copyOf(starts, capacity);
        lengths = Arrays.copyOf(lengths, capacity);
      }
    }
    if (nulls != null) {
      nulls = Arrays.copyOf(nulls, capacity);
    }
  }
}
