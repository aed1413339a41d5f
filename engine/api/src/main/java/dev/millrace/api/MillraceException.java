package dev.millrace.api;

import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the user: it names the place, the cause and the mend, and
 * is shown without a stack trace.
 */
public class MillraceException extends RuntimeException {
  public MillraceException(String message) {
    super(message);
  }

  public MillraceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
