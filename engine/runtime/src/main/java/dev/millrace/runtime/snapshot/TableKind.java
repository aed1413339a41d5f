package dev.millrace.runtime.snapshot;

/** The kinds of table. State files hold their positions here. */
public enum TableKind {
  VALUES,
  MAPS,
  SORTED_MAPS,
  TIMERS
}
