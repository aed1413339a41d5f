package dev.millrace.operator.handover;

import org.jspecify.annotations.Nullable;

/** A job's storage: a folder, given as the workers' URI for it, on a claim or in a bucket. */
public record Location(@Nullable String claimName, String uri) {
  @Override
  public String toString() {
    return claimName == null ? uri : uri + " on claim " + claimName;
  }
}
