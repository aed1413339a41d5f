package dev.millrace.sql;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.graph.Program;
import dev.millrace.sql.parser.ScriptText;
import dev.millrace.sql.script.Session;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Turns a SQL script into a program. */
public final class SqlCompiler {
  /** Enough for the deepest tree within the parser's limits. Only what is used takes memory. */
  private static final long STACK_BYTES = 64L << 20;

  private SqlCompiler() {}

  /**
   * Plans all the INSERTs of a script as one job. Throws {@link dev.millrace.api.RefusedException}
   * with the place of the first mistake.
   *
   * @param overrides options that win over the script's SET statements
   * @param environment what {@code ${env:NAME}} reads in table options
   */
  public static Program compile(
      String fileName,
      String script,
      Map<String, String> overrides,
      Map<String, String> environment) {
    return planning(
        fileName, () -> Session.run(new ScriptText(fileName, script), overrides, environment));
  }

  /** Runs a step of planning on a stack that is deep enough for it. */
  public static <T> T planning(String subject, Supplier<T> step) {
    FutureTask<T> task = new FutureTask<>(step::get);
    Thread thread = new Thread(null, task, "sql-compiler", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new MillraceException("Planning " + subject + " was interrupted.", interrupted);
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw new IllegalStateException("Planning " + subject + " failed", failure.getCause());
    }
  }
}
