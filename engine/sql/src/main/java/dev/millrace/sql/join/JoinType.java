package dev.millrace.sql.join;

/** Which rows a join emits. Input 0 is the left one. */
enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI;

  /** Whether pairs are emitted, and not only left rows. */
  boolean emitsPairs() {
    return this != SEMI && this != ANTI;
  }

  /** Whether a row of this input can be emitted on its own, padded or not. */
  boolean preserves(int input) {
    return this == FULL || (input == 0 ? this != INNER && this != RIGHT : this == RIGHT);
  }

  /** Whether a preserved row with so many partners is in the result on its own. */
  boolean showsAlone(long partners) {
    return (partners > 0) == (this == SEMI);
  }
}
