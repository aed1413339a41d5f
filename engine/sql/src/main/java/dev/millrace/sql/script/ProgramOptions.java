package dev.millrace.sql.script;

import dev.millrace.sql.parser.Secrets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The options of a Java program, under the same rules as a script's. */
public final class ProgramOptions {
  private ProgramOptions() {}

  /** Lays the options from outside over the program's own, and refuses unknown ones. */
  public static Map<String, String> merge(
      Map<String, String> own, Map<String, String> given, Consumer<String> notices) {
    Map<String, String> merged = new HashMap<>(new SessionOptions(own, notices).finish());
    new SessionOptions(given, notices)
        .finish()
        .forEach(
            (key, value) -> {
              String replaced = merged.put(key, value);
              if (replaced != null && !replaced.equals(value)) {
                notices.accept(
                    "'%s' is given as '%s' from outside the program, which wins over its '%s'."
                        .formatted(key, Secrets.shown(key, value), Secrets.shown(key, replaced)));
              }
            });
    return merged;
  }
}
