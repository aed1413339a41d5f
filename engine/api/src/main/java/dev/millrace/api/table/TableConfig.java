package dev.millrace.api.table;

import dev.millrace.api.configuration.ConfigOption;
import dev.millrace.api.configuration.Configuration;
import java.time.Duration;
import java.time.ZoneId;

/** The options that SQL's SET takes. A query is planned with those in force at that moment. */
public final class TableConfig {
  private final Configuration options = new Configuration();

  TableConfig() {}

  public TableConfig set(String key, String value) {
    options.setString(key, value);
    return this;
  }

  public <T> TableConfig set(ConfigOption<T> option, T value) {
    options.set(option, value);
    return this;
  }

  public Configuration getConfiguration() {
    return options;
  }

  public void addConfiguration(Configuration more) {
    options.addAll(more);
  }

  public void setLocalTimeZone(ZoneId zone) {
    set("table.local-time-zone", zone.getId());
  }

  public void setIdleStateRetention(Duration time) {
    set("table.exec.state.ttl", time.toMillis() + " ms");
  }
}
