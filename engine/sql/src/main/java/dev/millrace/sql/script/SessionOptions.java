package dev.millrace.sql.script;

import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.parser.Option;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.parser.Secrets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options that SET and RESET leave in force, under those given from outside the script. */
final class SessionOptions {
  private final Map<String, String> overrides = new HashMap<>();
  private final Map<String, String> own = new HashMap<>();
  private final Set<String> ignored = new TreeSet<>();
  private final Consumer<String> notices;
  private @Nullable Settings used;

  SessionOptions(Map<String, String> given, Consumer<String> notices) {
    this.notices = notices;
    given.forEach((key, value) -> put(overrides, key, value));
  }

  void set(Option option) {
    String key = option.place().blame(() -> put(own, option.key(), option.value()));
    String winner = overrides.get(key);
    if (winner != null && !winner.equals(own.get(key))) {
      notices.accept(
          "%s: '%s' is given as '%s' from outside the script, which wins over this SET."
              .formatted(option.place(), key, Secrets.shown(key, winner)));
    }
  }

  void reset(@Nullable String key, Place place) {
    if (key == null) {
      own.clear();
    } else if (place.blame(() -> OptionRules.isHonoured(OptionRules.canonicalKey(key)))) {
      own.remove(OptionRules.canonicalKey(key));
    }
  }

  Settings settings() {
    Map<String, String> values = new HashMap<>(own);
    values.putAll(overrides);
    return new Settings(values);
  }

  /** Forgets the INSERTs so far, which formed another job. */
  void startJob() {
    used = null;
  }

  /** Keeps the next job from repeating the notice. */
  void forgetIgnored() {
    ignored.clear();
  }

  /** Notes that an INSERT joined the job under the present options. */
  void noteUse() {
    Settings now = settings();
    for (String key : new TreeSet<>(JobSettings.KEYS)) {
      if (used != null && !used.get(key, "").equals(now.get(key, ""))) {
        notices.accept(
            "All INSERTs form one job, so '" + key + "' has the value that it has at the last.");
      }
    }
    used = now;
  }

  /** The options of the job as a whole: those in force at its last INSERT. */
  Map<String, String> finish() {
    if (!ignored.isEmpty()) {
      notices.accept(
          "These options tune Flink's internals and have no effect here: "
              + String.join(", ", ignored)
              + ".");
    }
    return (used == null ? settings() : used).values();
  }

  private String put(Map<String, String> options, String written, String value) {
    String key = OptionRules.canonicalKey(written);
    if (OptionRules.isHonoured(key)) {
      options.put(key, OptionRules.checkedValue(key, value));
    } else {
      ignored.add(key);
    }
    return key;
  }
}
