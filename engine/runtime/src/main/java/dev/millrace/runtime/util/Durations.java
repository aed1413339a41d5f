package dev.millrace.runtime.util;

import dev.millrace.api.configuration.DurationText;
import java.time.Duration;
import java.util.Optional;

/** Reads durations as Flink's options spell them. */
public final class Durations {
  /** For error messages. */
  public static final String EXAMPLES = "a duration such as '500 ms', '10s', '5 min' or '1 h'";

  private Durations() {}

  /** Empty if the text is no duration. A bare number counts milliseconds. */
  public static Optional<Duration> parse(String text) {
    return DurationText.parse(text);
  }
}
