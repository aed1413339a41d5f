package dev.millrace.runtime.worker;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.checkpoint.Savepoints;
import dev.millrace.runtime.checkpoint.Snapshot;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the snapshot that a restore names.
 *
 * @param opener opens another folder or bucket by its path or URI
 */
record Origins(Storage own, Function<String, Storage> opener) {
  /** Null for an empty start. */
  @Nullable Snapshot of(RestoreRequest request) throws IOException {
    String name = request.savepoint();
    if (name == null) {
      return request.uri() == null ? null : Snapshot.at(request.uri(), opener);
    }
    Savepoints savepoints = new Savepoints(own);
    if (!savepoints.has(name)) {
      throw new RefusedException(
          "There is no savepoint %s. Name another, or give the URI of one in another storage."
              .formatted(own.describe(Savepoints.path(name))));
    }
    return savepoints.get(name);
  }
}
