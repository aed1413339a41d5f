package dev.millrace.sql.script;

import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.row.Field;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Insert;
import dev.millrace.sql.parser.Fragment;
import dev.millrace.sql.parser.Option;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.parser.ScriptParser;
import dev.millrace.sql.parser.ScriptText;
import dev.millrace.sql.parser.Statement;
import dev.millrace.sql.translate.JobPlanner;
import dev.millrace.sql.type.SqlTypes;
import dev.millrace.sql.udf.UserFunctions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A session that a Java program drives one statement at a time, and that plans many jobs. */
public final class ProgramSession {
  private final Session session;

  /** {@code planner} serves EXPLAIN. */
  public ProgramSession(Map<String, String> overrides, JobPlanner planner) {
    session = new Session(overrides, System.getenv(), planner);
  }

  /** Replaces all options but the overrides. */
  public void setOptions(Map<String, String> options) {
    Place place = new Place(new ScriptText("configuration", ""), 1, 1);
    session.options.reset(null, place);
    options.forEach((key, value) -> session.options.set(new Option(key, value, place)));
  }

  public static Statement parse(String text) {
    Place start = new Place(new ScriptText("statement", text), 1, 1);
    Collection<Statement> statements =
        Blame.on(start, List.of(), () -> ScriptParser.parse(start.script())).values();
    if (statements.size() != 1) {
      throw start.refuse(
          "The text holds " + statements.size() + " statements. Give one at a time.");
    }
    return statements.iterator().next();
  }

  /** Carries out a statement that starts no job, and returns what it prints. */
  public String execute(Statement statement) {
    session.answers.setLength(0);
    Blame.on(
        new Place(new ScriptText("statement", ""), 1, 1),
        List.of(),
        () -> session.execute(statement));
    return session.answers.toString();
  }

  /** Whether this is a CREATE TABLE IF NOT EXISTS ... AS whose table is there. */
  public boolean skips(Statement statement) {
    return statement instanceof Statement.CreateTableAs create
        && session.definitions.keeps(create.create());
  }

  public List<Field> columns(Fragment query) {
    return Blame.on(
        query.place(), List.of(query), () -> SqlTypes.fields(session.compiler().rowType(query)));
  }

  public UserFunctions functions() {
    return session.functions();
  }

  public List<String> tables() {
    return List.copyOf(session.catalog.entries(session.catalog.currentDatabase()).keySet());
  }

  /** Adds a statement to a plan, and returns the name of the table that it fills. */
  public String add(Statement.Flow flow, JobPlanner planner, boolean forReal) {
    return session.plan(
        flow,
        forReal,
        insert -> {
          planner.add(insert, session.catalog);
          return insert.sink().name();
        });
  }

  /** Plans a query into a table that the catalog does not hold. */
  public JobGraph plan(Fragment query, CatalogTable sink, JobPlanner planner) {
    return session.plan(
        new Statement.Select(query),
        false,
        insert -> {
          planner.add(
              new Insert(insert.query(), sink, insert.settings(), insert.place()), session.catalog);
          return planner.build();
        });
  }

  /** Runs a step on a plan of these statements, and points its failures at them. */
  public static <T> T blame(List<Statement.Flow> flows, Supplier<T> step) {
    return Blame.on(
        flows.get(0).query().place(), flows.stream().map(Statement.Flow::query).toList(), step);
  }
}
