package dev.millrace.runtime.storage;

import dev.millrace.api.MillraceException;
import org.jspecify.annotations.Nullable;

/** Stored state that is missing, damaged or of an unknown format. Trying again does not help. */
public final class DamagedStateException extends MillraceException {
  public DamagedStateException(String message) {
    super(message);
  }

  public DamagedStateException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
