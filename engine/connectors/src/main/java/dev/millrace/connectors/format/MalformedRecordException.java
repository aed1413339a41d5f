package dev.millrace.connectors.format;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.row.DataType;

/** A record that a format cannot read. The caller knows where it came from, and adds that. */
public final class MalformedRecordException extends MillraceException {
  private static final int EXCERPT_LENGTH = 60;

  private final String fault;

  /** The message is made of whole sentences. */
  public MalformedRecordException(String message) {
    this(message, "");
  }

  /** The way out is empty, or begins with a space. */
  MalformedRecordException(String fault, String wayOut) {
    super(fault + wayOut);
    this.fault = fault;
  }

  /** The message, without the advice on how to keep the job running. */
  public String fault() {
    return fault;
  }

  /** A value that does not suit its column. The mend is empty, or begins with a space. */
  public static MalformedRecordException badValue(
      String column, DataType type, String text, String mend) {
    return new MalformedRecordException(
        "Column `%s` is of type %s and cannot hold %s.%s"
            .formatted(column, type.withNullable(true), excerpt(text), mend));
  }

  public static MalformedRecordException notUtf8(int bytesIntoRecord) {
    return new MalformedRecordException(
        "Byte " + (bytesIntoRecord + 1) + " is not valid UTF-8. Save the data as UTF-8.");
  }

  /** The start of some text, quoted and safe to print. */
  public static String excerpt(String text) {
    String start =
        text.length() > EXCERPT_LENGTH ? text.substring(0, EXCERPT_LENGTH) + "..." : text;
    return "'" + start.replace("\t", "\\t").replace("\n", "\\n").replaceAll("\\p{Cc}", "?") + "'";
  }
}
