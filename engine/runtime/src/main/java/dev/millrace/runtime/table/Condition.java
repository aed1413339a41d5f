package dev.millrace.runtime.table;

import java.util.List;

/** A test of a table's rows, simple enough to be handed to an outside system. */
public sealed interface Condition {
  Condition ALWAYS = new All(List.of());

  /** Holds if all its parts do. */
  record All(List<Condition> parts) implements Condition {}

  /** Holds if one of its parts does. */
  record Any(List<Condition> parts) implements Condition {}

  /** Tests a physical column for NULL, or for a value. */
  record Presence(int column, boolean isNull) implements Condition {}

  /**
   * Compares a physical column with a constant.
   *
   * @param operator as in SQL: {@code =}, {@code <>}, {@code <}, {@code <=}, {@code >} or {@code
   *     >=}
   * @param value a {@code BigDecimal}, {@code String}, {@code LocalDate} or {@code LocalDateTime}
   */
  record Comparison(int column, String operator, Object value) implements Condition {}
}
