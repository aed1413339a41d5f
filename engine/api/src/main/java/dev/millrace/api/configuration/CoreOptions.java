package dev.millrace.api.configuration;

/** The options of a job's size. */
public final class CoreOptions {
  public static final ConfigOption<Integer> DEFAULT_PARALLELISM =
      ConfigOptions.key("parallelism.default").intType().defaultValue(1);

  private CoreOptions() {}
}
