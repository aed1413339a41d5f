package dev.millrace.sql.parser;

/** One {@code 'key' = 'value'}. The value may be a secret. */
public record Option(String key, String value, Place place) {
  @Override
  public String toString() {
    return key;
  }
}
