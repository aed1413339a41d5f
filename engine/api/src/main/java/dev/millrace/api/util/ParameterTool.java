package dev.millrace.api.util;

import dev.millrace.api.RefusedException;
import dev.millrace.api.configuration.Configuration;
import dev.millrace.api.environment.ExecutionConfig;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A program's own named values, from its arguments, a map or a properties file. */
public final class ParameterTool extends ExecutionConfig.GlobalJobParameters {
  private static final String NO_VALUE = "__NO_VALUE_KEY";
  private final Map<String, String> values;

  private ParameterTool(Map<String, String> values) {
    this.values = new LinkedHashMap<>(values);
  }

  /** Reads {@code --name value} and {@code -name value}. A name may stand alone. */
  public static ParameterTool fromArgs(String[] arguments) {
    Map<String, String> values = new LinkedHashMap<>();
    int next = 0;
    while (next < arguments.length) {
      String word = arguments[next++];
      String name = word.replaceFirst("^--?", "");
      if (name.isEmpty() || name.equals(word)) {
        throw new IllegalArgumentException(
            "Argument " + next + " is no name. Write the arguments as --name value.");
      }
      boolean valued =
          next < arguments.length && arguments[next].matches("(?s)(?!-).*|-\\.?\\d[\\d.eE+-]*");
      values.put(name, valued ? arguments[next++] : NO_VALUE);
    }
    return new ParameterTool(values);
  }

  public static ParameterTool fromMap(Map<String, String> values) {
    return new ParameterTool(values);
  }

  public static ParameterTool fromSystemProperties() {
    return of(System.getProperties());
  }

  public static ParameterTool fromPropertiesFile(String path) throws IOException {
    return fromPropertiesFile(new File(path));
  }

  public static ParameterTool fromPropertiesFile(File file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return fromPropertiesFile(in);
    }
  }

  public static ParameterTool fromPropertiesFile(InputStream in) throws IOException {
    Properties properties = new Properties();
    properties.load(in);
    return of(properties);
  }

  /** The other's values win. */
  public ParameterTool mergeWith(ParameterTool other) {
    ParameterTool merged = new ParameterTool(values);
    merged.values.putAll(other.values);
    return merged;
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public int getNumberOfParameters() {
    return values.size();
  }

  public @Nullable String get(String name) {
    return values.get(name);
  }

  public String get(String name, String otherwise) {
    return values.getOrDefault(name, otherwise);
  }

  public String getRequired(String name) {
    String value = values.get(name);
    if (value == null) {
      throw new RefusedException("The parameter '" + name + "' is missing. Give it.");
    }
    return value;
  }

  public int getInt(String name) {
    return number(name, Integer::valueOf);
  }

  public int getInt(String name, int otherwise) {
    return has(name) ? getInt(name) : otherwise;
  }

  public long getLong(String name) {
    return number(name, Long::valueOf);
  }

  public long getLong(String name, long otherwise) {
    return has(name) ? getLong(name) : otherwise;
  }

  public float getFloat(String name) {
    return number(name, Float::valueOf);
  }

  public float getFloat(String name, float otherwise) {
    return has(name) ? getFloat(name) : otherwise;
  }

  public double getDouble(String name) {
    return number(name, Double::valueOf);
  }

  public double getDouble(String name, double otherwise) {
    return has(name) ? getDouble(name) : otherwise;
  }

  public boolean getBoolean(String name) {
    return Boolean.parseBoolean(getRequired(name));
  }

  public boolean getBoolean(String name, boolean otherwise) {
    return has(name) ? getBoolean(name) : otherwise;
  }

  public Configuration getConfiguration() {
    return Configuration.fromMap(values);
  }

  public Properties getProperties() {
    Properties properties = new Properties();
    properties.putAll(values);
    return properties;
  }

  @Override
  public Map<String, String> toMap() {
    return new LinkedHashMap<>(values);
  }

  private <N> N number(String name, Function<String, N> parser) {
    try {
      return parser.apply(getRequired(name));
    } catch (NumberFormatException e) {
      throw new NumberFormatException("The parameter '" + name + "' is no such number. Mend it.");
    }
  }

  private static ParameterTool of(Properties properties) {
    Map<String, String> values = new LinkedHashMap<>();
    properties
        .stringPropertyNames()
        .forEach(name -> values.put(name, properties.getProperty(name)));
    return new ParameterTool(values);
  }
}
