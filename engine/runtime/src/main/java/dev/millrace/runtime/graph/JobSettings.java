package dev.millrace.runtime.graph;

import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.util.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that the runtime reads, under Flink's keys. */
public record JobSettings(
    int parallelism,
    int maxParallelism,
    Duration checkpointInterval,
    int retainedCheckpoints,
    @Nullable String stateDirectory) {

  public static final String PARALLELISM = "parallelism.default";
  public static final String MAX_PARALLELISM = "pipeline.max-parallelism";
  public static final String CHECKPOINT_INTERVAL = "execution.checkpointing.interval";
  public static final String RETAINED_CHECKPOINTS = "execution.checkpointing.num-retained";
  public static final String STATE_DIRECTORY = "execution.checkpointing.dir";

  public static final Set<String> KEYS =
      Set.of(
          PARALLELISM, MAX_PARALLELISM, CHECKPOINT_INTERVAL, RETAINED_CHECKPOINTS, STATE_DIRECTORY);

  /** The most key groups that a job can have. */
  public static final int KEY_GROUP_LIMIT = 32768;

  private static final Duration MIN_INTERVAL = Duration.ofMillis(10);

  /** Reads its own keys and ignores the rest. Throws {@link OptionException} on a bad value. */
  public static JobSettings of(Map<String, String> options) {
    int maxParallelism = count(options, MAX_PARALLELISM, 720, KEY_GROUP_LIMIT);
    int parallelism = count(options, PARALLELISM, 1, KEY_GROUP_LIMIT);
    String interval = options.getOrDefault(CHECKPOINT_INTERVAL, "10s");
    return new JobSettings(
        parallelism,
        maxParallelism,
        Durations.parse(interval)
            .filter(duration -> duration.compareTo(MIN_INTERVAL) >= 0)
            .orElseThrow(
                () -> bad(CHECKPOINT_INTERVAL, interval, Durations.EXAMPLES + ", at least 10 ms")),
        count(options, RETAINED_CHECKPOINTS, 3, 1000),
        options.get(STATE_DIRECTORY));
  }

  private static int count(Map<String, String> options, String key, int otherwise, int most) {
    String text = options.get(key);
    if (text == null) {
      return otherwise;
    }
    int value = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
    if (value < 1 || value > most) {
      throw bad(key, text, "a whole number from 1 to " + most);
    }
    return value;
  }

  private static OptionException bad(String key, String value, String wanted) {
    return new OptionException(key, "'" + key + "' is '" + value + "'. Give " + wanted + ".");
  }
}
