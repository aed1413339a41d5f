package dev.millrace.api.connector.source;

import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.plan.Operation;
import dev.millrace.api.typeinfo.ResultTypeQueryable;
import java.io.Serializable;

/** What {@code fromSource} reads. To write one of your own, implement {@link SplitSource}. */
public interface Source<T> extends ResultTypeQueryable<T>, Serializable {
  /** Describes the reading to the engine. */
  Operation read(WatermarkStrategy<T> watermarks);
}
