package dev.millrace.api.connector.jdbc;

import java.io.Serializable;

/**
 * Flink's settings for batches and retries. They have no effect: rows are written at each
 * checkpoint, and a database that is away is waited for.
 */
public final class JdbcExecutionOptions implements Serializable {
  private static final long serialVersionUID = 1;

  private JdbcExecutionOptions() {}

  public static Builder builder() {
    return new Builder();
  }

  public static JdbcExecutionOptions defaults() {
    return builder().build();
  }

  /** Takes the settings. */
  public static final class Builder {
    public Builder withBatchSize(int size) {
      return this;
    }

    public Builder withBatchIntervalMs(long millis) {
      return this;
    }

    public Builder withMaxRetries(int retries) {
      return this;
    }

    public JdbcExecutionOptions build() {
      return new JdbcExecutionOptions();
    }
  }
}
