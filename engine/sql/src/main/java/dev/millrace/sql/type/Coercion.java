package dev.millrace.sql.type;

import org.apache.calcite.sql.validate.SqlValidator;

/** Which conversions the validator adds by itself. */
public final class Coercion {
  private Coercion() {}

  /** As in Flink, it adds none: types widen within a family, and never between families. */
  public static SqlValidator.Config configure(SqlValidator.Config config) {
    return config.withTypeCoercionEnabled(false);
  }
}
