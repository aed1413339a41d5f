package dev.millrace.sql.parser;

import java.util.Map;

/** {@code LIKE source (...)}, with the defaults and {@code ALL} worked into every feature. */
public record LikeClause(Name source, Map<Feature, Merging> merging) {
  /** What a table can inherit besides its physical columns. */
  public enum Feature {
    CONSTRAINTS,
    DISTRIBUTION,
    PARTITIONS,
    GENERATED,
    METADATA,
    OPTIONS,
    WATERMARKS
  }

  /** What becomes of the source's entries of a feature. */
  public enum Merging {
    INCLUDING,
    EXCLUDING,
    OVERWRITING
  }
}
