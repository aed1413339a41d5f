package dev.millrace.sql.script;

import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Program;
import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.Insert;
import dev.millrace.sql.parser.Fragment;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.parser.ScriptParser;
import dev.millrace.sql.parser.ScriptText;
import dev.millrace.sql.parser.Statement;
import dev.millrace.sql.translate.JobPlanner;
import dev.millrace.sql.udf.UserFunctions;
import dev.millrace.sql.validate.QueryCompiler;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Goes through a script's statements in order, and collects its INSERTs into one job. */
public final class Session {
  final Catalog catalog = new Catalog();
  private JobPlanner planner;
  private final Set<String> notices = new LinkedHashSet<>();
  final StringBuilder answers = new StringBuilder();
  private final List<Fragment> planned = new ArrayList<>();
  private final Map<String, String> environment;
  final SessionOptions options;
  final Definitions definitions;
  private final Inserts inserts;

  Session(Map<String, String> overrides, Map<String, String> environment, JobPlanner planner) {
    this.planner = planner;
    this.environment = environment;
    this.options = new SessionOptions(overrides, notices::add);
    this.definitions = new Definitions(catalog, this::compiler);
    this.inserts = new Inserts(catalog, definitions);
  }

  public static Program run(
      ScriptText script, Map<String, String> overrides, Map<String, String> environment) {
    Place start = new Place(script, 1, 1);
    Map<Place, Statement> statements = Blame.on(start, List.of(), () -> ScriptParser.parse(script));
    if (statements.isEmpty()) {
      throw start.refuse("The script has no statements. Add an INSERT or a SELECT.");
    }
    Session session = new Session(overrides, environment, new JobPlanner());
    statements.forEach(
        (place, statement) -> Blame.on(place, List.of(), () -> session.execute(statement)));
    return session.program(start);
  }

  /** Carries out a statement as a program of its own, with the catalog and options as they are. */
  Program alone(Place place, Statement statement) {
    planner = new JobPlanner();
    planned.clear();
    answers.setLength(0);
    options.startJob();
    Blame.on(place, List.of(), () -> execute(statement));
    Program program = program(place);
    notices.clear();
    options.forgetIgnored();
    return program;
  }

  /** Returns the statement, as a step that may be blamed has a result. */
  Statement execute(Statement statement) {
    if (statement instanceof Statement.SetOption set) {
      options.set(set.option());
    } else if (statement instanceof Statement.ResetOption reset) {
      options.reset(reset.key(), reset.place());
    } else if (statement instanceof Statement.Definition definition) {
      definitions.execute(definition);
    } else if (statement instanceof Statement.Question question) {
      answers.append(new Answers(catalog, options.settings()).to(question));
    } else if (statement instanceof Statement.Explain explain) {
      for (Statement.Flow flow : explain.flows()) {
        answers
            .append(plan(flow, false, insert -> planner.explain(insert, catalog)).stripTrailing())
            .append('\n');
      }
    } else if (statement instanceof Statement.StatementSet set) {
      set.inserts().forEach(this::add);
    } else {
      add((Statement.Flow) statement);
    }
    return statement;
  }

  private void add(Statement.Flow flow) {
    if (flow instanceof Statement.CreateTableAs create && definitions.keeps(create.create())) {
      return;
    }
    plan(
        flow,
        true,
        insert -> {
          planner.add(insert, catalog);
          return insert;
        });
    options.noteUse();
  }

  <T> T plan(Statement.Flow flow, boolean forReal, Function<Insert, T> step) {
    QueryCompiler compiler = compiler();
    T result =
        Blame.on(
            flow.query().place(),
            compiler.sources(),
            () -> step.apply(inserts.of(flow, compiler, options.settings(), forReal)));
    if (forReal) {
      planned.addAll(compiler.sources());
    }
    return result;
  }

  public UserFunctions functions() {
    return catalog.functions();
  }

  QueryCompiler compiler() {
    return new QueryCompiler(catalog, options.settings(), environment, notices::add);
  }

  private Program program(Place start) {
    Place first = planned.isEmpty() ? start : planned.get(0).place();
    JobGraph graph = Blame.on(first, planned, planner::build);
    Map<String, String> settings = options.finish();
    return new Program(graph, settings, List.copyOf(notices), answers.toString());
  }
}
