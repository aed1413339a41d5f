package dev.millrace.api.table;

import dev.millrace.api.RefusedException;
import java.util.ArrayList;
import java.util.List;

/** INSERTs that run as one job, and share their sources. */
public class StatementSet {
  final TableEnvironment environment;
  private final List<String> inserts = new ArrayList<>();

  StatementSet(TableEnvironment environment) {
    this.environment = environment;
  }

  public StatementSet addInsertSql(String statement) {
    if (environment.session.execute(statement).outcome() != SqlSession.Outcome.INSERT) {
      throw new RefusedException(
          "A statement set takes only INSERTs. Give others to executeSql().");
    }
    inserts.add(statement);
    return this;
  }

  public StatementSet addInsert(String path, Table table) {
    return add(table.insertInto(path));
  }

  public StatementSet add(TablePipeline pipeline) {
    return addInsertSql(pipeline.sqlFor(environment));
  }

  public String explain() {
    return environment.session.explain(inserts);
  }

  /** Returns when the job has finished, and leaves the set empty. */
  public TableResult execute() {
    return environment.run(take());
  }

  List<String> take() {
    if (inserts.isEmpty()) {
      throw new RefusedException("The statement set is empty. Add an INSERT.");
    }
    List<String> taken = List.copyOf(inserts);
    inserts.clear();
    return taken;
  }
}
