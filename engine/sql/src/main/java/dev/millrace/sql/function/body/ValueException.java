package dev.millrace.sql.function.body;

/**
 * A value that a function cannot work on. The message is a clause, which follows the expression and
 * its inputs. There is no stack trace, since TRY_CAST may meet one in every row.
 */
public final class ValueException extends RuntimeException {
  private static final int MAX_SHOWN = 80;

  public ValueException(String clause) {
    super(clause, null, false, false);
  }

  /** A string as it is shown in a message. */
  public static String quote(Object text) {
    String whole = text.toString();
    return "'" + (whole.length() > MAX_SHOWN ? whole.substring(0, MAX_SHOWN) + "..." : whole) + "'";
  }

  static ValueException unreadable(Object text, String type) {
    return new ValueException(
        quote(text) + " cannot be read as " + type + "; TRY_CAST gives NULL for such values");
  }
}
