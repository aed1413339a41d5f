package dev.millrace.testkit;

import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator's state, in the files that a checkpoint would write. */
public final class Snapshot {
  final Storage storage = new MemoryStorage();
  final List<StateFile> keyed = new ArrayList<>();
  final List<StateFile> unkeyed = new ArrayList<>();
  final @Nullable String schema;
  final long watermark;

  Snapshot(@Nullable String schema, long watermark) {
    this.schema = schema;
    this.watermark = watermark;
  }
}
