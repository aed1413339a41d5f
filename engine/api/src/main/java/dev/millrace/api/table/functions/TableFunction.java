package dev.millrace.api.table.functions;

import dev.millrace.api.util.Collector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Computes any number of rows from the arguments, in public methods named {@code eval} that call
 * {@link #collect}.
 */
public abstract class TableFunction<T> extends UserDefinedFunction {
  private transient @Nullable Collector<T> collector;

  /** For the engine, and for tests of a function. */
  public final void setCollector(Collector<T> target) {
    collector = target;
  }

  protected final void collect(T row) {
    Objects.requireNonNull(collector, "collect() works only inside eval()").collect(row);
  }
}
