package dev.millrace.runtime.table;

import dev.millrace.api.RefusedException;

/** A missing, unknown or bad option. The key lets the caller point at its line. */
public final class OptionException extends RefusedException {
  private final String key;

  public OptionException(String key, String message) {
    super(message);
    this.key = key;
  }

  public String key() {
    return key;
  }
}
