package dev.millrace.sql.parser;

import java.util.List;

/** A name in a statement, such as {@code orders} or {@code shop.orders}, without its quotes. */
public record Name(List<String> parts, Place place) {
  public String last() {
    return parts.get(parts.size() - 1);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
