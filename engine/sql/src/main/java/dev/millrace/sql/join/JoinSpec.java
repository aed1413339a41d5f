package dev.millrace.sql.join;

import org.jspecify.annotations.Nullable;

/** What all kinds of join operator are made from. */
record JoinSpec(JoinType type, JoinSide left, JoinSide right, @Nullable PairCondition condition) {
  JoinSide side(int input) {
    return input == 0 ? left : right;
  }
}
