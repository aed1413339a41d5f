package dev.millrace.sql.parser;

import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlConformance;

/** Where Flink's dialect allows more than the SQL standard. */
public final class Dialect extends SqlAbstractConformance {
  public static final SqlConformance FLINK = new Dialect();

  private Dialect() {}

  @Override
  public boolean isBangEqualAllowed() {
    return true;
  }

  @Override
  public boolean isPercentRemainderAllowed() {
    return true;
  }

  @Override
  public boolean allowPluralTimeUnits() {
    return true;
  }

  @Override
  public boolean allowNiladicParentheses() {
    return true;
  }

  @Override
  public boolean isValueAllowed() {
    return true;
  }
}
