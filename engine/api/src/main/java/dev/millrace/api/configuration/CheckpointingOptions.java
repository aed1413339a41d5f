package dev.millrace.api.configuration;

import java.time.Duration;

/** Of these, the interval, the folder and the number retained have an effect. */
public final class CheckpointingOptions {
  public static final ConfigOption<Duration> CHECKPOINTING_INTERVAL =
      ConfigOptions.key("execution.checkpointing.interval")
          .durationType()
          .defaultValue(Duration.ofSeconds(10));
  public static final ConfigOption<String> CHECKPOINTS_DIRECTORY =
      ConfigOptions.key("execution.checkpointing.dir").stringType().noDefaultValue();
  public static final ConfigOption<Integer> MAX_RETAINED_CHECKPOINTS =
      ConfigOptions.key("execution.checkpointing.num-retained").intType().defaultValue(3);
  public static final ConfigOption<String> CHECKPOINT_STORAGE =
      ConfigOptions.key("execution.checkpointing.storage").stringType().noDefaultValue();
  public static final ConfigOption<String> SAVEPOINT_DIRECTORY =
      ConfigOptions.key("execution.checkpointing.savepoint-dir").stringType().noDefaultValue();
  public static final ConfigOption<Boolean> INCREMENTAL_CHECKPOINTS =
      ConfigOptions.key("execution.checkpointing.incremental").booleanType().noDefaultValue();
  public static final ConfigOption<Duration> CHECKPOINTING_TIMEOUT =
      ConfigOptions.key("execution.checkpointing.timeout").durationType().noDefaultValue();
  public static final ConfigOption<Duration> MIN_PAUSE_BETWEEN_CHECKPOINTS =
      ConfigOptions.key("execution.checkpointing.min-pause").durationType().noDefaultValue();
  public static final ConfigOption<CheckpointingMode> CHECKPOINTING_CONSISTENCY_MODE =
      ConfigOptions.key("execution.checkpointing.mode")
          .enumType(CheckpointingMode.class)
          .defaultValue(CheckpointingMode.EXACTLY_ONCE);
  public static final ConfigOption<ExternalizedCheckpointRetention>
      EXTERNALIZED_CHECKPOINT_RETENTION =
          ConfigOptions.key("execution.checkpointing.externalized-checkpoint-retention")
              .enumType(ExternalizedCheckpointRetention.class)
              .noDefaultValue();

  private CheckpointingOptions() {}
}
