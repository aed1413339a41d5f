package dev.millrace.api.plan;

import dev.millrace.api.connector.file.BucketAssigner;
import dev.millrace.api.connector.file.Encoder;
import dev.millrace.api.connector.file.OutputFileConfig;
import dev.millrace.api.connector.file.RollingPolicy;

/** Writes records to files, exactly once. */
public record WriteFiles(
    String path,
    Encoder<?> encoder,
    BucketAssigner<?, ?> buckets,
    RollingPolicy<?, ?> rolling,
    long checkMillis,
    OutputFileConfig names)
    implements Operation {
  @Override
  public String name() {
    return "File Sink";
  }

  @Override
  public Object identity() {
    return path;
  }
}
