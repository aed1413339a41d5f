package dev.millrace.cli;

import dev.millrace.runtime.graph.Program;
import dev.millrace.sql.SqlCompiler;
import java.util.HashMap;
import java.util.Map;

/**
 * A job as the user wrote it.
 *
 * @param options win over the script's own {@code SET}
 * @param variables laid over the process's environment
 */
record JobDefinition(
    String fileName, String sql, Map<String, String> options, Map<String, String> variables) {

  Program compile() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(variables);
    return SqlCompiler.compile(fileName, sql, options, environment);
  }

  @Override
  public String toString() {
    return fileName;
  }
}
