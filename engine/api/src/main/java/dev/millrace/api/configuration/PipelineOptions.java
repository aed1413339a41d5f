package dev.millrace.api.configuration;

import java.time.Duration;

/** The options of a whole program. */
public final class PipelineOptions {
  public static final ConfigOption<String> NAME =
      ConfigOptions.key("pipeline.name").stringType().noDefaultValue();
  public static final ConfigOption<Integer> MAX_PARALLELISM =
      ConfigOptions.key("pipeline.max-parallelism").intType().defaultValue(720);
  public static final ConfigOption<Duration> AUTO_WATERMARK_INTERVAL =
      ConfigOptions.key("pipeline.auto-watermark-interval").durationType().noDefaultValue();
  public static final ConfigOption<Boolean> OBJECT_REUSE =
      ConfigOptions.key("pipeline.object-reuse").booleanType().defaultValue(false);
  public static final ConfigOption<Boolean> GENERIC_TYPES =
      ConfigOptions.key("pipeline.generic-types").booleanType().defaultValue(false);

  private PipelineOptions() {}
}
