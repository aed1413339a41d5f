package dev.millrace.sql.expression;

import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;

/** The base of generated classes, each of which evaluates some expressions over a batch. */
public abstract class Loop {
  /** Whether the primitive that a method has just returned stands for NULL. */
  protected boolean isNull;

  protected long watermark = Long.MIN_VALUE;

  /** Where the loop is, for the message if it fails. */
  protected int currentRow;

  protected int currentOutput;

  /** Takes the literals and prepared patterns, which never appear in the source. */
  protected abstract void open(Object[] constants);

  /** Takes the arrays of the next batch, and forgets the values of the last. */
  protected abstract void bind(Vector[] columns);

  /** Adds each row's value of each expression to its output. */
  protected abstract void project(int size, VectorBuilder[] outputs);

  /** Lists the rows for which the only expression is TRUE. */
  protected abstract int select(int size, int[] passed);
}
