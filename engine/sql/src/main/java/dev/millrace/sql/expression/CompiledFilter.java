package dev.millrace.sql.expression;

import dev.millrace.runtime.row.RowBatch;

/** Runs the generated loop of a condition. */
final class CompiledFilter implements RowFilter {
  private final CompiledLoop code;
  private final Loop loop;

  CompiledFilter(CompiledLoop code) {
    this.code = code;
    this.loop = code.start();
  }

  @Override
  public int select(RowBatch batch, int[] passed) {
    loop.bind(batch.columns());
    try {
      return loop.select(batch.size(), passed);
    } catch (RuntimeException | StackOverflowError e) {
      throw code.failure(loop, batch, e);
    }
  }

  @Override
  public void watermark(long time) {
    loop.watermark = time;
  }
}
