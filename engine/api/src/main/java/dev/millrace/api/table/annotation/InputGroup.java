package dev.millrace.api.table.annotation;

/** Lets a parameter take more than one type. */
public enum InputGroup {
  /** The parameter has one type. */
  UNKNOWN,
  /** The parameter, an {@code Object}, takes a value of any type. */
  ANY
}
