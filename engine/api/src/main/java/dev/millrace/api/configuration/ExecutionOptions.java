package dev.millrace.api.configuration;

/** How a job runs. */
public final class ExecutionOptions {
  public static final ConfigOption<RuntimeExecutionMode> RUNTIME_MODE =
      ConfigOptions.key("execution.runtime-mode")
          .enumType(RuntimeExecutionMode.class)
          .defaultValue(RuntimeExecutionMode.STREAMING);

  private ExecutionOptions() {}
}
