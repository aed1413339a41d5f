package dev.millrace.api.table;

import dev.millrace.api.configuration.Configuration;

/** What a table environment starts with. Every job runs in streaming mode. */
public final class EnvironmentSettings {
  private final Configuration options = new Configuration();

  private EnvironmentSettings() {}

  public static EnvironmentSettings inStreamingMode() {
    return newInstance().build();
  }

  public static Builder newInstance() {
    return new Builder();
  }

  public Configuration getConfiguration() {
    return options;
  }

  /** Collects settings. */
  public static final class Builder {
    private final EnvironmentSettings settings = new EnvironmentSettings();

    private Builder() {}

    public Builder inStreamingMode() {
      return this;
    }

    public Builder withConfiguration(Configuration more) {
      settings.options.addAll(more);
      return this;
    }

    public EnvironmentSettings build() {
      return settings;
    }
  }
}
