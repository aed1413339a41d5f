package dev.millrace.connectors.store;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure whose message already names the place, the cause and the mend. */
public class StoreException extends IOException {
  public StoreException(String message) {
    super(message);
  }

  public StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
