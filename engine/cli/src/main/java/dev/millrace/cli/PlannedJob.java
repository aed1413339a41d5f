package dev.millrace.cli;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.graph.Program;
import java.io.PrintStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job that has been checked and planned.
 *
 * @param submission the call of {@code execute()} that waits for it, in a Java program
 */
record PlannedJob(
    JobDefinition definition,
    JobGraph graph,
    JobSettings settings,
    Map<String, String> options,
    String answers,
    JarProgram.@Nullable Submission submission) {

  /** Tells the user the program's notices. Throws {@link RefusedException} if it is invalid. */
  static PlannedJob of(
      JobDefinition definition,
      Program program,
      JarProgram.@Nullable Submission submission,
      Terminal terminal) {
    program.notices().forEach(notice -> terminal.tell("Notice: " + notice));
    JobSettings settings = JobSettings.of(program.settings());
    program.graph().requireKeyGroupsFor(settings.parallelism(), settings.maxParallelism());
    return new PlannedJob(
        definition, program.graph(), settings, program.settings(), program.answers(), submission);
  }

  /** Of a Java program, plans the first job; what its main method prints goes to that stream. */
  static PlannedJob of(JobDefinition definition, Terminal terminal, PrintStream standardOutput) {
    if (definition.java() == null) {
      return of(definition, definition.compile(definition.localJars()), null, terminal);
    }
    return new JarProgram(definition, definition.localJars(), terminal)
        .start(standardOutput)
        .first()
        .plan();
  }

  static PlannedJob of(JobFile file, Terminal terminal) {
    return of(file.parse(file.text(), terminal), terminal, terminal.err());
  }
}
