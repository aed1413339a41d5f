package dev.millrace.connectors.jdbc;

import dev.millrace.api.MillraceException;

/** The database is not as the job needs it. A {@link Link} adds which database and table. */
final class Mismatch extends MillraceException {
  Mismatch(String message) {
    super(message);
  }
}
