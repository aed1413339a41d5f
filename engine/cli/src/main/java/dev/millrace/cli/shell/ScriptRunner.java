package dev.millrace.cli.shell;

import dev.millrace.cli.progress.Progress;
import dev.millrace.cli.progress.StatusLine;
import dev.millrace.runtime.graph.Program;
import dev.millrace.sql.script.ShellSession;
import java.io.PrintStream;
import java.util.function.BooleanSupplier;

/** Runs a script's statements one after the other, with their results as plain text. */
public record ScriptRunner(
    ShellSession session,
    PrintStream out,
    PrintStream err,
    StatusLine status,
    BooleanSupplier unwanted) {

  /** Throws at the first statement that fails. */
  public void run(String name, String script) throws InterruptedException {
    for (ShellSession.Step step : session.steps(name, script)) {
      if (isUnwanted()) {
        return;
      }
      Program program = step.program().get();
      program.notices().forEach(notice -> err.println("Notice: " + notice));
      out.print(program.answers());
      if (!program.graph().nodes().isEmpty()) {
        StatementJob job = new StatementJob(program, out);
        try (Progress progress = new Progress(job::figures, status)) {
          job.await(this::isUnwanted, () -> {});
        }
      }
    }
  }

  private boolean isUnwanted() {
    return unwanted.getAsBoolean() || out.checkError();
  }
}
