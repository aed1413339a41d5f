package dev.millrace.sql.match;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A sequence of variables that rows must follow without a gap.
 *
 * @param withinMillis a match must be shorter than this; 0 for no limit
 * @param skipVariable for a skip to the first or last row of a variable, its position
 */
record RowPattern(List<Variable> variables, long withinMillis, Skip skip, int skipVariable) {
  /** As a variable's position: all rows of the match. */
  static final int ALL = -1;

  /**
   * @param greedy whether a row that fits it is kept from the next variable
   */
  record Variable(String name, int min, int max, boolean greedy) {
    static final int UNBOUNDED = Integer.MAX_VALUE;

    @Override
    public String toString() {
      if (min == max) {
        return min == 1 ? name : name + "{" + min + "}";
      }
      boolean reluctant = !greedy && max > 1;
      return name + "{" + min + "," + (max == UNBOUNDED ? "" : max) + (reluctant ? "}?" : "}");
    }
  }

  enum Skip {
    PAST_LAST_ROW,
    TO_NEXT_ROW,
    TO_FIRST,
    TO_LAST
  }

  String skipClause() {
    boolean named = skip == Skip.TO_FIRST || skip == Skip.TO_LAST;
    return "AFTER MATCH SKIP "
        + skip.name().replace('_', ' ')
        + (named ? " " + variables.get(skipVariable).name() : "");
  }

  String sequence() {
    return variables.stream().map(Variable::toString).collect(Collectors.joining(" ", "(", ")"));
  }
}
