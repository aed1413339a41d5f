package dev.millrace.api.table;

import dev.millrace.api.RefusedException;
import dev.millrace.api.types.Row;
import dev.millrace.api.util.CloseableIterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave. An INSERT has finished by now; a query runs when its rows are asked for.
 */
public final class TableResult {
  private final String text;
  private final @Nullable Table query;

  TableResult(String text, @Nullable Table query) {
    this.text = text;
    this.query = query;
  }

  /** Returns at once, as the call that made this result has waited for the job. */
  public void await() throws InterruptedException, java.util.concurrent.ExecutionException {}

  public void await(long timeout, TimeUnit unit)
      throws InterruptedException,
          java.util.concurrent.ExecutionException,
          java.util.concurrent.TimeoutException {}

  /** The changes of a query. Closing the iterator ends its job. */
  public CloseableIterator<Row> collect() {
    if (query == null) {
      throw new RefusedException(
          "Only a query has rows to collect. Call print() for this statement.");
    }
    return query.environment().collect(query);
  }

  public void print() {
    if (query == null) {
      System.out.print(text.isEmpty() ? "OK\n" : text);
    } else {
      query.environment().run(List.of(query.sql()));
    }
  }
}
