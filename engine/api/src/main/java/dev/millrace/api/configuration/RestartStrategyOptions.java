package dev.millrace.api.configuration;

import java.time.Duration;

/** Accepted for Flink's sake. Workers always restart, with back-off. */
public final class RestartStrategyOptions {
  public static final ConfigOption<String> RESTART_STRATEGY =
      ConfigOptions.key("restart-strategy.type").stringType().noDefaultValue();
  public static final ConfigOption<Integer> RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS =
      ConfigOptions.key("restart-strategy.fixed-delay.attempts").intType().noDefaultValue();
  public static final ConfigOption<Duration> RESTART_STRATEGY_FIXED_DELAY_DELAY =
      ConfigOptions.key("restart-strategy.fixed-delay.delay").durationType().noDefaultValue();

  private RestartStrategyOptions() {}
}
