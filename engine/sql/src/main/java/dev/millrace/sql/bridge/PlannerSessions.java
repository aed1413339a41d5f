package dev.millrace.sql.bridge;

import dev.millrace.api.table.SqlSession;
import java.util.Map;
import java.util.function.Supplier;

/** Opens the sessions of the Table API. */
public final class PlannerSessions implements SqlSession.Factory {
  @Override
  public SqlSession open(Supplier<Map<String, String>> options, Map<String, String> overrides) {
    return new PlannerSession(options, overrides);
  }
}
