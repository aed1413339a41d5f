package dev.millrace.connectors.format;

import dev.millrace.connectors.option.Options;
import java.util.function.Supplier;

/** What the option {@code ignore-parse-errors} makes of a bad record or value. */
public record ParseErrors(boolean ignored, String option) {
  private static final String NAME = "ignore-parse-errors";

  public static ParseErrors of(Options options) {
    return new ParseErrors(options.flag(NAME, false), options.key(NAME));
  }

  /** Returns if the record is to be skipped. */
  public void badRecord(MalformedRecordException problem, Notices notices) {
    if (!ignored) {
      throw new MalformedRecordException(
          problem.fault(), " To go on past bad data, set '%s' = 'true'.".formatted(option));
    }
    notices.countUnreadable();
    notices.once("skipped", () -> problem.getMessage() + " Such records are skipped.");
  }

  /** Returns if the value is to be NULL. */
  public void badValue(Supplier<MalformedRecordException> problem, Notices notices) {
    if (!ignored) {
      throw problem.get();
    }
    notices.countUnreadable();
    notices.once("nulled", () -> problem.get().getMessage() + " Such values are read as NULL.");
  }
}
