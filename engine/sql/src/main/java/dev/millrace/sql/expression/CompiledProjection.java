package dev.millrace.sql.expression;

import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import java.util.List;

/** Runs generated loops, and puts their columns among those that pass through. */
final class CompiledProjection implements Projection {
  /** A loop, with the layout of each of its outputs. */
  record Part(CompiledLoop code, List<Layout> layouts) {}

  private final List<Part> parts;
  private final Loop[] loops;
  private final VectorBuilder[][] outputs;
  private final int[] sources;
  private final Vector[] computed;

  /**
   * @param sources for each result, an input column, or -1 - n for the nth output of the loops
   */
  CompiledProjection(List<Part> parts, int[] sources) {
    this.parts = parts;
    this.sources = sources;
    loops = parts.stream().map(part -> part.code().start()).toArray(Loop[]::new);
    outputs =
        parts.stream()
            .map(
                part ->
                    part.layouts().stream().map(VectorBuilder::new).toArray(VectorBuilder[]::new))
            .toArray(VectorBuilder[][]::new);
    computed = new Vector[parts.stream().mapToInt(part -> part.layouts().size()).sum()];
  }

  @Override
  public RowBatch apply(RowBatch batch) {
    int count = 0;
    for (int i = 0; i < loops.length; i++) {
      loops[i].bind(batch.columns());
      try {
        loops[i].project(batch.size(), outputs[i]);
      } catch (RuntimeException | StackOverflowError e) {
        throw parts.get(i).code().failure(loops[i], batch, e);
      }
      for (VectorBuilder output : outputs[i]) {
        computed[count++] = output.build();
      }
    }
    Vector[] columns = new Vector[sources.length];
    for (int i = 0; i < sources.length; i++) {
      columns[i] = sources[i] >= 0 ? batch.column(sources[i]) : computed[-1 - sources[i]];
    }
    return new RowBatch(columns, batch.changes(), batch.size());
  }

  @Override
  public void watermark(long time) {
    for (Loop loop : loops) {
      loop.watermark = time;
    }
  }
}
