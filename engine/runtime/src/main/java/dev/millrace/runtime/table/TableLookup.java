package dev.millrace.runtime.table;

import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table whose rows can be asked for by the values of some columns, for a lookup join. */
public interface TableLookup {
  /**
   * How answers are kept. Each limit is {@code Long.MAX_VALUE} for none.
   *
   * @param keepsMisses whether a key that has no rows is remembered too
   */
  record Cache(long maxRows, long millisAfterWrite, long millisAfterAccess, boolean keepsMisses) {}

  /** One subtask's way to the table. */
  interface Finder {
    /** Gives each row that a key has to {@code matches}. The keys are distinct and not null. */
    void find(RowBatch keys, Matches matches) throws IOException;

    default void close() {}
  }

  /** Takes what a {@link Finder} has found. */
  @FunctionalInterface
  interface Matches {
    /** Row {@code i} belongs to the key in row {@code keys[i]} of the question. */
    void add(RowBatch rows, int[] keys);
  }

  /** Null if every batch is to ask anew. */
  @Nullable Cache cache();

  /**
   * Called in each subtask, on its thread.
   *
   * @param columns the physical columns that found rows hold
   * @param keys the physical columns to compare
   * @param keyTypes the types of the values to compare them with, which may be wider
   */
  Finder open(int[] columns, int[] keys, List<DataType> keyTypes, SubtaskContext context);
}
