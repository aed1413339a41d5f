package dev.millrace.api.table;

import dev.millrace.api.plan.Feed;
import dev.millrace.api.plan.Operation;
import dev.millrace.api.typeinfo.TypeInformation;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The SQL planner as the Table API sees it: a catalog, and ways to plan statements against it. The
 * engine provides one through {@code ServiceLoader}. Programs do not call it.
 */
public interface SqlSession {
  /** Opens sessions. */
  interface Factory {
    /** {@code options} gives the program's own at each moment; {@code overrides} win over them. */
    SqlSession open(Supplier<Map<String, String>> options, Map<String, String> overrides);
  }

  /** What became of a statement. */
  enum Outcome {
    /** It has been carried out. */
    DONE,
    /** It is a query, and nothing has run. */
    QUERY,
    /** It writes to tables, and is yet to be planned and run. */
    INSERT
  }

  /** The outcome of a statement, with what it has to print. */
  record Answer(Outcome outcome, String text) {}

  /** A valid query, without a semicolon or comment at its end. */
  record Query(String sql, ResolvedSchema schema) {}

  /** What is needed to record a step that runs SQL. */
  record Plan(Operation operation, List<List<Feed>> inputs, TypeInformation<?> type) {}

  Answer execute(String statement);

  Query query(String sql);

  /** The tables and views of the current database. */
  List<String> tables();

  /** Registers a function's class or instance. */
  void createFunction(String name, Object function, boolean system);

  /** Registers a function's class or instance under a name made of its class and its values. */
  String nameFunction(Object function);

  /** Returns whether the function existed. */
  boolean dropFunction(String name, boolean system);

  /** Returns the path under which a query can be read. */
  String nameQuery(String sql);

  /** Returns the path under which a stream can be read. */
  String nameStream(List<Feed> stream, Schema schema, ChangelogMode mode);

  /** Plans INSERTs or one printed query. A plan that is {@code alone} is all of its job. */
  Plan plan(List<String> statements, boolean alone);

  /** Plans a query into a stream of that type, or without one, of rows. */
  Plan planStream(String sql, @Nullable DataType type, List<String> key, ChangelogMode mode);

  String explain(List<String> statements);
}
