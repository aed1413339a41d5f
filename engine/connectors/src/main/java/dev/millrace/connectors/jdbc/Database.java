package dev.millrace.connectors.jdbc;

import dev.millrace.runtime.table.OptionException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server, with the driver and the credentials that reach it. Making one connects to nothing. */
final class Database {
  /** With one more attempt to connect, this stays within a minute. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Set<String> MYSQL_DRIVERS =
      Set.of("com.mysql.cj.jdbc.Driver", "com.mysql.jdbc.Driver");

  static {
    // The driver would log each error that is reported, or waited out, here.
    System.getProperties().putIfAbsent("mariadb.logging.disable", "true");
  }

  final Address address;
  final Dialect dialect;
  final Duration patience;
  private final Driver driver;
  private final String url;
  private final Map<String, String> properties = new HashMap<>();
  private final boolean prefersTls;
  private volatile boolean hasAnswered;

  /**
   * @param given properties that the URL may override, such as the user and the password
   * @param jars where to look for a driver before taking the bundled one
   */
  Database(
      Address address,
      Map<String, String> given,
      @Nullable String driverClass,
      ClassLoader jars,
      Duration patience) {
    this.address = address;
    this.dialect = address.dialect();
    this.patience = patience;
    properties.putAll(dialect.defaults());
    properties.putAll(given);
    properties.putAll(address.properties());
    Driver own = usersDriver(driverClass, jars, address.url());
    boolean standsIn = own == null && address.scheme().startsWith("mysql");
    this.url = standsIn ? address.url().replaceFirst("mysql", "mariadb") : address.url();
    this.driver = own != null ? own : bundledDriver(dialect);
    this.prefersTls = standsIn && adoptMysqlTlsSettings();
    if (!accepts(driver, url)) {
      throw new OptionException(
          "url",
          "The driver %s does not take URLs that begin with 'jdbc:%s:'. Add a jar with one that does."
              .formatted(driver.getClass().getName(), address.scheme()));
    }
  }

  /** Whether a connection has ever been made, so that the address is known to be right. */
  boolean hasAnswered() {
    return hasAnswered;
  }

  Connection connect() throws SQLException {
    Connection connection;
    try {
      connection = connect(prefersTls ? Map.of("sslMode", "trust") : Map.of());
    } catch (SQLException e) {
      if (!prefersTls || !String.valueOf(e.getMessage()).contains("ssl not enabled")) {
        throw e;
      }
      connection = connect(Map.of());
    }
    hasAnswered = true;
    return connection;
  }

  /** The text without any password, should a driver or a server have repeated one. */
  String withoutSecrets(String text) {
    String result = text;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (property.getKey().toLowerCase(Locale.ROOT).contains("password")
          && !property.getValue().isEmpty()) {
        String whole = "(?<![\\p{L}\\d])" + Pattern.quote(property.getValue()) + "(?![\\p{L}\\d])";
        result = result.replaceAll(whole, "******");
      }
    }
    return result;
  }

  @Override
  public String toString() {
    return address.toString();
  }

  private Connection connect(Map<String, String> more) throws SQLException {
    Properties all = new Properties();
    all.putAll(properties);
    all.putAll(more);
    return driver.connect(url, all);
  }

  /**
   * Gives the TLS parameters of a MySQL URL the meaning that MySQL's driver gives them. Returns
   * whether they ask for its default, which is to encrypt if the server can.
   */
  private boolean adoptMysqlTlsSettings() {
    boolean off = "false".equalsIgnoreCase(properties.remove("useSSL"));
    boolean required = "true".equalsIgnoreCase(properties.remove("requireSSL"));
    boolean verified = "true".equalsIgnoreCase(properties.remove("verifyServerCertificate"));
    String implied =
        off ? "DISABLED" : verified ? "VERIFY_CA" : required ? "REQUIRED" : "PREFERRED";
    String mode = properties.getOrDefault("sslMode", implied);
    boolean preferred = mode.equalsIgnoreCase("PREFERRED");
    properties.put("sslMode", preferred ? "DISABLED" : mode);
    return preferred;
  }

  private static Driver bundledDriver(Dialect dialect) {
    try {
      return create(dialect.driverClass, Database.class.getClassLoader());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The bundled driver is missing", e);
    }
  }

  private static Driver create(String name, ClassLoader loader)
      throws ReflectiveOperationException {
    return Class.forName(name, false, loader)
        .asSubclass(Driver.class)
        .getConstructor()
        .newInstance();
  }

  private static @Nullable Driver usersDriver(@Nullable String name, ClassLoader jars, String url) {
    try {
      if (name != null) {
        return namedDriver(name, jars);
      }
      if (jars != Database.class.getClassLoader()) {
        for (Driver driver : ServiceLoader.load(Driver.class, jars)) {
          if (accepts(driver, url)) {
            return driver;
          }
        }
      }
      return null;
    } catch (ReflectiveOperationException
        | ClassCastException
        | LinkageError
        | ServiceConfigurationError e) {
      throw new OptionException(
          "driver",
          "The JDBC driver cannot be loaded (%s). Add its jar to the job, or name no driver."
              .formatted(e));
    }
  }

  private static @Nullable Driver namedDriver(String name, ClassLoader jars)
      throws ReflectiveOperationException {
    try {
      return create(name, jars);
    } catch (ClassNotFoundException e) {
      if (MYSQL_DRIVERS.contains(name)
          || Stream.of(Dialect.values()).anyMatch(it -> it.driverClass.equals(name))) {
        return null;
      }
      throw e;
    }
  }

  private static boolean accepts(Driver driver, String url) {
    try {
      return driver.acceptsURL(url);
    } catch (SQLException e) {
      return false;
    }
  }
}
