package dev.millrace.api.table;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.api.configuration.Configuration;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.plan.Feed;
import dev.millrace.api.plan.JobRunner;
import dev.millrace.api.plan.Partitioning;
import dev.millrace.api.plan.Step;
import dev.millrace.api.table.expressions.ApiExpression;
import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.expressions.Expressions;
import dev.millrace.api.table.expressions.SqlText;
import dev.millrace.api.table.functions.UserDefinedFunction;
import dev.millrace.api.types.Row;
import dev.millrace.api.util.CloseableIterator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A catalog of tables, views and functions, and the way to run queries on them. */
public class TableEnvironment {
  final StreamExecutionEnvironment streams;
  final SqlSession session;
  private final TableConfig config = new TableConfig();
  private final IdentityHashMap<Object, String> inlineFunctions = new IdentityHashMap<>();

  TableEnvironment(StreamExecutionEnvironment streams, EnvironmentSettings settings) {
    this.streams = streams;
    config.addConfiguration(settings.getConfiguration());
    JobRunner runner = JobRunner.CHOSEN.get();
    this.session =
        ServiceLoader.load(SqlSession.Factory.class, SqlSession.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () ->
                    new RefusedException(
                        "No SQL planner is on the class path. Run the jar with `millrace run`, or add millrace-sql."))
            .open(this::options, runner == null ? Map.of() : runner.overrides());
  }

  public static TableEnvironment create(EnvironmentSettings settings) {
    return new TableEnvironment(StreamExecutionEnvironment.getExecutionEnvironment(), settings);
  }

  public static TableEnvironment create(Configuration options) {
    return create(EnvironmentSettings.newInstance().withConfiguration(options).build());
  }

  public TableConfig getConfig() {
    return config;
  }

  /** Carries out one statement. For an INSERT, it returns when the job has finished. */
  public TableResult executeSql(String statement) {
    SqlSession.Answer answer = session.execute(statement);
    return switch (answer.outcome()) {
      case DONE -> new TableResult(answer.text(), null);
      case QUERY -> sqlQuery(statement).execute();
      case INSERT -> run(List.of(statement));
    };
  }

  public Table sqlQuery(String query) {
    return new Table(this, session.query(query));
  }

  public String explainSql(String statement) {
    return session.explain(List.of(statement));
  }

  public Table from(String path) {
    return sqlQuery("SELECT * FROM " + SqlText.path(path));
  }

  /**
   * Each value is a {@code row(...)}, a {@link Row} or one column. The columns are f0, f1 and so
   * on.
   */
  public Table fromValues(Object... values) {
    Table rows = values(values);
    int width = rows.getResolvedSchema().getColumnCount();
    return rows.renamed(IntStream.range(0, width).mapToObj(i -> "f" + i).toList());
  }

  public Table fromValues(Iterable<?> values) {
    List<Object> all = new ArrayList<>();
    values.forEach(all::add);
    return fromValues(all.toArray());
  }

  /** Takes the columns' names and types from a ROW type. */
  public Table fromValues(DataType rowType, Object... values) {
    DataType resolved = resolve(rowType.nullable().toString());
    List<String> names = resolved.fields().stream().map(DataTypes.Field::name).toList();
    List<DataType> types = resolved.getChildren();
    Table rows = fromValues(values);
    if (rows.getResolvedSchema().getColumnCount() != names.size()) {
      throw new RefusedException(
          "The values do not have the fields of " + rowType + ". Make them match.");
    }
    return rows.select(
        IntStream.range(0, names.size())
            .mapToObj(i -> Expressions.$("f" + i).cast(types.get(i)).as(names.get(i)))
            .toArray(Expression[]::new));
  }

  public void createTemporaryView(String path, Table view) {
    executeSql("CREATE TEMPORARY VIEW " + SqlText.path(path) + " AS\n" + view.sqlFor(this));
  }

  public void createView(String path, Table view) {
    executeSql("CREATE VIEW " + SqlText.path(path) + " AS\n" + view.sqlFor(this));
  }

  /** Returns whether it existed, as the other drop methods do. */
  public boolean dropTemporaryView(String path) {
    return drop("TEMPORARY VIEW", path);
  }

  public boolean dropTemporaryTable(String path) {
    return drop("TEMPORARY TABLE", path);
  }

  public boolean dropView(String path) {
    return drop("VIEW", path);
  }

  public boolean dropTable(String path) {
    return drop("TABLE", path);
  }

  private boolean drop(String kind, String path) {
    try {
      executeSql("DROP " + kind + " " + SqlText.path(path));
      return true;
    } catch (RefusedException absentOrWorse) {
      executeSql("DROP " + kind + " IF EXISTS " + SqlText.path(path));
      return false;
    }
  }

  public void createTable(String path, TableDescriptor table) {
    executeSql("CREATE TABLE " + SqlText.path(path) + " " + table.toSql());
  }

  public void createTemporaryTable(String path, TableDescriptor table) {
    executeSql("CREATE TEMPORARY TABLE " + SqlText.path(path) + " " + table.toSql());
  }

  public void useDatabase(String name) {
    executeSql("USE " + SqlText.name(name));
  }

  public String[] listTables() {
    return session.tables().toArray(String[]::new);
  }

  public void createTemporarySystemFunction(
      String name, Class<? extends UserDefinedFunction> function) {
    session.createFunction(name, function, true);
  }

  public void createTemporarySystemFunction(String name, UserDefinedFunction function) {
    session.createFunction(name, function, true);
  }

  public void createTemporaryFunction(String name, Class<? extends UserDefinedFunction> function) {
    session.createFunction(name, function, false);
  }

  public void createTemporaryFunction(String name, UserDefinedFunction function) {
    session.createFunction(name, function, false);
  }

  /** The catalog lasts as long as the program, so this too is temporary. */
  public void createFunction(String name, Class<? extends UserDefinedFunction> function) {
    createTemporaryFunction(name, function);
  }

  public boolean dropTemporarySystemFunction(String name) {
    return session.dropFunction(name, true);
  }

  public boolean dropTemporaryFunction(String name) {
    return session.dropFunction(name, false);
  }

  public StatementSet createStatementSet() {
    return new StatementSet(this);
  }

  /** Registers a function that an expression holds, the first time that it is used. */
  String nameOf(Object function) {
    return SqlText.name(inlineFunctions.computeIfAbsent(function, session::nameFunction));
  }

  DataType resolve(String type) {
    return session.query("SELECT CAST(NULL AS " + type + ")").schema().getColumnDataTypes().get(0);
  }

  TableResult run(List<String> statements) {
    SqlSession.Plan plan = session.plan(statements, true);
    StreamExecutionEnvironment job = streams.upstreamOf(plan.inputs());
    record(job, plan);
    started(job::execute);
    return new TableResult("", null);
  }

  CloseableIterator<Row> collect(Table query) {
    SqlSession.Plan plan = session.planStream(query.sql(), null, List.of(), ChangelogMode.ALL);
    StreamExecutionEnvironment job = streams.upstreamOf(plan.inputs());
    return started(new DataStream<Row>(job, record(job, plan))::executeAndCollect);
  }

  /** Adds a step to a job, with this environment's options, and returns its output. */
  List<Feed> record(StreamExecutionEnvironment job, SqlSession.Plan plan) {
    job.configure(config.getConfiguration());
    Step step = job.add(plan.operation(), plan.inputs(), plan.type());
    return List.of(new Feed(step, null, Partitioning.Plain.FORWARD));
  }

  private Table values(Object[] values) {
    if (values.length == 0) {
      throw new RefusedException("fromValues() has no values. Give at least one.");
    }
    return sqlQuery(
        Arrays.stream(values)
            .map(value -> ApiExpression.from(value).toSql(this::nameOf))
            .map(row -> row.startsWith("ROW(") ? row : "ROW(" + row + ")")
            .collect(Collectors.joining(",\n", "VALUES ", "")));
  }

  private Map<String, String> options() {
    Configuration all = streams.getConfiguration();
    all.addAll(config.getConfiguration());
    return all.toMap();
  }

  private static <T> T started(java.util.concurrent.Callable<T> job) {
    try {
      return job.call();
    } catch (RuntimeException failure) {
      throw failure;
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new MillraceException("Interrupted while waiting for the job.", interrupted);
    } catch (Exception failure) {
      throw new MillraceException("The job failed: " + failure, failure);
    }
  }
}
