package dev.millrace.api.connector.jdbc;

import dev.millrace.api.RefusedException;
import java.io.Serializable;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** How to reach a database. */
public final class JdbcConnectionOptions implements Serializable {
  private static final long serialVersionUID = 1;

  private final String url;
  private final @Nullable String driverName;
  private final Properties properties = new Properties();

  private JdbcConnectionOptions(String url, @Nullable String driverName, Properties properties) {
    this.url = url;
    this.driverName = driverName;
    this.properties.putAll(properties);
  }

  public String getDbURL() {
    return url;
  }

  public @Nullable String getDriverName() {
    return driverName;
  }

  /** For the driver, with the user and the password. */
  public Properties getProperties() {
    return properties;
  }

  /** Collects the options. Only the URL is needed. */
  public static final class JdbcConnectionOptionsBuilder {
    private final Properties properties = new Properties();
    private @Nullable String url;
    private @Nullable String driverName;

    public JdbcConnectionOptionsBuilder withUrl(String value) {
      url = value;
      return this;
    }

    public JdbcConnectionOptionsBuilder withDriverName(String name) {
      driverName = name;
      return this;
    }

    public JdbcConnectionOptionsBuilder withUsername(@Nullable String name) {
      return withProperty("user", name);
    }

    public JdbcConnectionOptionsBuilder withPassword(@Nullable String password) {
      return withProperty("password", password);
    }

    public JdbcConnectionOptionsBuilder withProperty(String key, @Nullable String value) {
      properties.compute(key, (same, before) -> value);
      return this;
    }

    /** Has no effect: a connection is found to be broken by using it. */
    public JdbcConnectionOptionsBuilder withConnectionCheckTimeoutSeconds(int seconds) {
      return this;
    }

    public JdbcConnectionOptions build() {
      if (url == null) {
        throw new RefusedException("The connection options have no URL. Call withUrl().");
      }
      return new JdbcConnectionOptions(url, driverName, properties);
    }
  }
}
