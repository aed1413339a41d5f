package dev.millrace.api.plan;

import java.io.Serializable;

/**
 * One of the built-in reductions by a field, rolling or in a window.
 *
 * @param field a name, a dotted path or a position
 * @param first for MIN_BY and MAX_BY: whether the earlier record wins a tie
 */
public record FieldAggregation(Kind kind, String field, boolean first) implements Serializable {
  public enum Kind {
    SUM,
    MIN,
    MAX,
    MIN_BY,
    MAX_BY
  }
}
