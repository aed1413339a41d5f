package dev.millrace.api.windowing.triggers;

/** Whether to evaluate a window now, and whether to drop its records. */
public enum TriggerResult {
  CONTINUE,
  FIRE_AND_PURGE,
  FIRE,
  PURGE;

  public boolean isFire() {
    return this == FIRE || this == FIRE_AND_PURGE;
  }

  public boolean isPurge() {
    return this == PURGE || this == FIRE_AND_PURGE;
  }
}
