package dev.millrace.api.connector.file;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Chooses the folder of each record, within the sink's, by the {@code toString()} of an id. */
@FunctionalInterface
public interface BucketAssigner<T, B> extends Serializable {
  /** Valid during one call. */
  interface Context {
    long currentProcessingTime();

    long currentWatermark();

    @Nullable Long timestamp();
  }

  B getBucketId(T element, Context context);
}
