package dev.millrace.runtime.control;

import java.util.regex.Pattern;

/**
 * Asks for a self-contained savepoint, in the folder {@code savepoints/NAME} of the job's storage.
 *
 * @param retain 0 to keep it for good; otherwise it is a scheduled one, and only so many of those
 *     are kept, the last in the text order of their names
 */
public record SavepointRequest(String name, int retain) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,199}");

  public SavepointRequest {
    requireName(name);
    if (retain < 0) {
      throw new IllegalArgumentException("The number to retain is negative");
    }
  }

  static void requireName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "A savepoint's name has up to 200 letters, digits, dots, dashes and underscores");
    }
  }
}
