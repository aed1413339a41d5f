package dev.millrace.api.plan;

import dev.millrace.api.connector.file.BucketAssigner;
import dev.millrace.api.connector.file.Encoder;

/** Writes records to files, exactly once. */
public record WriteFiles(
    String path, Encoder<?> encoder, BucketAssigner<?, ?> buckets, long maxPartBytes)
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
