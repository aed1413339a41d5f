package dev.millrace.sql.translate;

import dev.millrace.runtime.table.TableSink;
import dev.millrace.sql.plan.Shape;

/** A sink that needs to know the time attributes or keys of the result that it gets. */
public interface ShapedSink extends TableSink {
  /** Called before any other method. */
  void expect(Shape result);
}
