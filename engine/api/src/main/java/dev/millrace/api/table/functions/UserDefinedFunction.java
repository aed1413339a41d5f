package dev.millrace.api.table.functions;

import java.io.Serializable;

/** A function for SQL. Each subtask works with copies of its own. */
public abstract class UserDefinedFunction implements Serializable {
  UserDefinedFunction() {}

  /** Called on each copy before its first use. */
  public void open(FunctionContext context) throws Exception {}

  /** Called on each opened copy when its subtask ends. */
  public void close() throws Exception {}

  /** Whether equal arguments give equal results, so that one call may stand for several. */
  public boolean isDeterministic() {
    return true;
  }
}
