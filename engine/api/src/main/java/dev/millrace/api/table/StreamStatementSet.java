package dev.millrace.api.table;

/** INSERTs that can also become a part of the stream environment's job. */
public final class StreamStatementSet extends StatementSet {
  StreamStatementSet(TableEnvironment environment) {
    super(environment);
  }

  @Override
  public StreamStatementSet addInsertSql(String statement) {
    super.addInsertSql(statement);
    return this;
  }

  @Override
  public StreamStatementSet addInsert(String path, Table table) {
    super.addInsert(path, table);
    return this;
  }

  @Override
  public StreamStatementSet add(TablePipeline pipeline) {
    super.add(pipeline);
    return this;
  }

  /** Makes the INSERTs run with the next {@code execute()} of the stream environment. */
  public void attachAsDataStream() {
    environment.record(environment.streams, environment.session.plan(take(), false));
  }
}
