package dev.millrace.runtime.row;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A SQL type.
 *
 * @param precision the digits of a DECIMAL, the fractional digits of a time, or the length of a
 *     string; otherwise 0
 * @param fields a ROW's fields, the element of an ARRAY or MULTISET, or a MAP's key and value
 */
public record DataType(Kind kind, int precision, int scale, boolean nullable, List<Field> fields) {
  /** The length of STRING and BYTES. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** The most digits of a DECIMAL that is held in a long. */
  public static final int COMPACT_DECIMAL_DIGITS = 18;

  /** The most fractional digits of a timestamp that is held in a long. */
  public static final int COMPACT_TIMESTAMP_DIGITS = 3;

  public static final DataType BOOLEAN = of(Kind.BOOLEAN);
  public static final DataType INT = of(Kind.INT);
  public static final DataType BIGINT = of(Kind.BIGINT);
  public static final DataType DOUBLE = of(Kind.DOUBLE);
  public static final DataType STRING = of(Kind.VARCHAR, UNLIMITED);
  public static final DataType BYTES = of(Kind.VARBINARY, UNLIMITED);
  public static final DataType TIMESTAMP_MILLIS = of(Kind.TIMESTAMP, 3);

  /** The families of types, each with the form of its values. Nested values are boxed. */
  public enum Kind {
    /** The type of a bare NULL; a long that is always null. */
    NULL,
    /** A long, 0 or 1. */
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    /** A double that a float can hold. */
    FLOAT,
    DOUBLE,
    /** The unscaled long, or when wider a {@code BigDecimal} with exactly the type's scale. */
    DECIMAL,
    CHAR,
    VARCHAR,
    BINARY,
    VARBINARY,
    /** Days since 1970. */
    DATE,
    /** Milliseconds of the day. */
    TIME,
    /** A wall-clock time counted as if in UTC: milliseconds, or when finer an {@code Instant}. */
    TIMESTAMP,
    /** Epoch milliseconds, or when finer an {@code Instant}. */
    TIMESTAMP_LTZ,
    /** Months. */
    INTERVAL_YEAR_MONTH,
    /** Milliseconds. */
    INTERVAL_DAY_TIME,
    /** A {@code List}. */
    ARRAY,
    /** A {@code Map}. */
    MAP,
    /** A {@code Map} from each element to its count, a {@code Long}. */
    MULTISET,
    /** A {@code List} with one value for each field. */
    ROW
  }

  public static DataType of(Kind kind) {
    return of(kind, 0);
  }

  public static DataType of(Kind kind, int precision) {
    return new DataType(kind, precision, 0, true, List.of());
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(Kind.DECIMAL, precision, scale, true, List.of());
  }

  public static DataType array(DataType element) {
    return new DataType(Kind.ARRAY, 0, 0, true, List.of(new Field("element", element)));
  }

  public static DataType multiset(DataType element) {
    return new DataType(Kind.MULTISET, 0, 0, true, List.of(new Field("element", element)));
  }

  public static DataType map(DataType key, DataType value) {
    return new DataType(
        Kind.MAP, 0, 0, true, List.of(new Field("key", key), new Field("value", value)));
  }

  public static DataType row(List<Field> fields) {
    return new DataType(Kind.ROW, 0, 0, true, List.copyOf(fields));
  }

  public DataType withNullable(boolean allowed) {
    return new DataType(kind, precision, scale, allowed, fields);
  }

  /** The type of a ROW's field, an element (0), or a MAP's key (0) or value (1). */
  public DataType child(int index) {
    return kind == Kind.MULTISET && index == 1 ? INT : fields.get(index).type();
  }

  public Layout layout() {
    return switch (kind) {
      case FLOAT, DOUBLE -> Layout.DOUBLE;
      case CHAR, VARCHAR, BINARY, VARBINARY -> Layout.BYTES;
      case DECIMAL -> precision <= COMPACT_DECIMAL_DIGITS ? Layout.LONG : Layout.OBJECT;
      case TIMESTAMP, TIMESTAMP_LTZ ->
          precision <= COMPACT_TIMESTAMP_DIGITS ? Layout.LONG : Layout.OBJECT;
      case ARRAY, MAP, MULTISET, ROW -> Layout.OBJECT;
      default -> Layout.LONG;
    };
  }

  /** The type as it is written in SQL. */
  @Override
  public String toString() {
    String name =
        switch (kind) {
          case VARCHAR -> precision == UNLIMITED ? "STRING" : "VARCHAR(" + precision + ")";
          case VARBINARY -> precision == UNLIMITED ? "BYTES" : "VARBINARY(" + precision + ")";
          case CHAR, BINARY, TIME, TIMESTAMP, TIMESTAMP_LTZ -> kind + "(" + precision + ")";
          case DECIMAL -> "DECIMAL(" + precision + ", " + scale + ")";
          case INTERVAL_YEAR_MONTH -> "INTERVAL YEAR TO MONTH";
          case INTERVAL_DAY_TIME -> "INTERVAL DAY TO SECOND";
          case ARRAY, MULTISET -> kind + "<" + child(0) + ">";
          case MAP -> "MAP<" + child(0) + ", " + child(1) + ">";
          case ROW ->
              fields.stream()
                  .map(field -> "`" + field.name().replace("`", "``") + "` " + field.type())
                  .collect(Collectors.joining(", ", "ROW<", ">"));
          default -> kind.name();
        };
    return nullable ? name : name + " NOT NULL";
  }
}
