package dev.millrace.api.plan;

/** What a step does, with the user's functions. The engine has one translation for each kind. */
public interface Operation {
  /** The step's name unless the user gives one. */
  String name();
}
