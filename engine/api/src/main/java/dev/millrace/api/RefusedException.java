package dev.millrace.api;

import org.jspecify.annotations.Nullable;

/** A job that cannot start as it is written. Trying again does not help; an edit does. */
public class RefusedException extends MillraceException {
  public RefusedException(String message) {
    super(message);
  }

  public RefusedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
