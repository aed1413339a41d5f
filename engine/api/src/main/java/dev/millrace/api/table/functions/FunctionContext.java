package dev.millrace.api.table.functions;

import org.jspecify.annotations.Nullable;

/** What a function can learn of the job that it runs in. */
public interface FunctionContext {
  /** An entry of the option {@code pipeline.global-job-parameters}, or the default. */
  @Nullable String getJobParameter(String key, @Nullable String defaultValue);

  ClassLoader getUserCodeClassLoader();
}
