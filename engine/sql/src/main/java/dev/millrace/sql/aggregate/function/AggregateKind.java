package dev.millrace.sql.aggregate.function;

import java.util.Arrays;
import java.util.Optional;

/** The aggregate functions that can be computed. */
public enum AggregateKind {
  COUNT,
  SUM,
  /** A sum that is 0 rather than null when there are no values. */
  SUM0,
  AVG,
  MIN,
  MAX,
  VAR_POP,
  VAR_SAMP,
  STDDEV_POP,
  STDDEV_SAMP,
  FIRST_VALUE,
  LAST_VALUE,
  SINGLE_VALUE,
  LISTAGG,
  ARRAY_AGG,
  COLLECT,
  PERCENTILE,
  JSON_ARRAYAGG,
  JSON_OBJECTAGG,
  /** Computed by a user's class. */
  USER_DEFINED;

  /** Finds a function by its upper-case name in SQL. */
  public static Optional<AggregateKind> named(String name) {
    String canonical =
        switch (name) {
          case "$SUM0" -> "SUM0";
          case "APPROX_COUNT_DISTINCT" -> "COUNT";
          case "VARIANCE" -> "VAR_SAMP";
          case "STDDEV" -> "STDDEV_SAMP";
          case "EVERY" -> "MIN";
          case "SOME" -> "MAX";
          default -> name.replaceFirst("_(NULL|ABSENT)_ON_NULL$", "");
        };
    return Arrays.stream(values()).filter(k -> k.name().equals(canonical)).findFirst();
  }

  /** Whether the result can depend on the order in which rows arrive. */
  boolean isOrderSensitive() {
    return switch (this) {
      case FIRST_VALUE, LAST_VALUE, LISTAGG, ARRAY_AGG, JSON_ARRAYAGG -> true;
      default -> false;
    };
  }
}
