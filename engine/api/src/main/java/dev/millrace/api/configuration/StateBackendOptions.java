package dev.millrace.api.configuration;

/** Accepted for Flink's sake. There is one state store. */
public final class StateBackendOptions {
  public static final ConfigOption<String> STATE_BACKEND =
      ConfigOptions.key("state.backend.type").stringType().noDefaultValue();

  private StateBackendOptions() {}
}
