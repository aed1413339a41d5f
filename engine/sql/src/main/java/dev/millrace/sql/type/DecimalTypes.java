package dev.millrace.sql.type;

import dev.millrace.runtime.row.DataType;

/** The precision and scale of each DECIMAL result. */
public final class DecimalTypes {
  public static final int MAX_DIGITS = 38;

  /** A result that is too wide gives up fractional digits, but keeps this many. */
  private static final int KEPT_SCALE = 6;

  private DecimalTypes() {}

  /** The DECIMAL that holds every value of an exact numeric type. */
  public static DataType of(DataType exact) {
    return switch (exact.kind()) {
      case TINYINT -> DataType.decimal(3, 0);
      case SMALLINT -> DataType.decimal(5, 0);
      case INT -> DataType.decimal(10, 0);
      case BIGINT -> DataType.decimal(19, 0);
      default -> exact;
    };
  }

  public static DataType plus(DataType left, DataType right) {
    return fit(Math.max(whole(left), whole(right)) + 1, Math.max(left.scale(), right.scale()));
  }

  public static DataType times(DataType left, DataType right) {
    return fit(whole(left) + whole(right) + 1, left.scale() + right.scale());
  }

  public static DataType quotient(DataType left, DataType right) {
    return fit(
        whole(left) + right.scale(), Math.max(KEPT_SCALE, left.scale() + right.precision() + 1));
  }

  public static DataType remainder(DataType left, DataType right) {
    return fit(Math.min(whole(left), whole(right)), Math.max(left.scale(), right.scale()));
  }

  public static DataType sum(DataType argument) {
    return DataType.decimal(MAX_DIGITS, argument.scale()).withNullable(argument.nullable());
  }

  public static DataType average(DataType argument) {
    return DataType.decimal(MAX_DIGITS, Math.max(KEPT_SCALE, argument.scale()))
        .withNullable(argument.nullable());
  }

  /** The type of a value rounded to so many places, with a digit to carry into. */
  public static DataType rounded(DataType argument, int places) {
    if (places >= argument.scale()) {
      return argument;
    }
    int scale = Math.max(0, places);
    return DataType.decimal(Math.min(MAX_DIGITS, whole(argument) + 1 + scale), scale);
  }

  /** The digits before the point. */
  public static int whole(DataType decimal) {
    return decimal.precision() - decimal.scale();
  }

  private static DataType fit(int whole, int scale) {
    if (whole + scale <= MAX_DIGITS) {
      return DataType.decimal(whole + scale, scale);
    }
    return DataType.decimal(MAX_DIGITS, Math.max(MAX_DIGITS - whole, Math.min(scale, KEPT_SCALE)));
  }
}
