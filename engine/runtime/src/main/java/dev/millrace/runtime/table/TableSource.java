package dev.millrace.runtime.table;

import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.row.DataType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table that can be read. */
public interface TableSource {
  default ChangeMode changeMode() {
    return ChangeMode.APPEND;
  }

  /** Whether all changes of a row are in one split, so that splits can be read side by side. */
  default boolean splitsByKey() {
    return false;
  }

  /** Whether its readers give unreadable records to their context's {@code deadLetters()}. */
  default boolean hasDeadLetters() {
    return false;
  }

  /** The keys that metadata columns can read, with their types. */
  default Map<String, DataType> metadata() {
    return Map.of();
  }

  /** Equals {@link TableSink#location} for the same data; null if the question has no sense. */
  default @Nullable String location() {
    return null;
  }

  /** A source of row batches that hold the given physical columns, then the given metadata. */
  Source create(int[] columns, List<String> metadataKeys);
}
