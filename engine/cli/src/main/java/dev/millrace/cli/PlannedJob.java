package dev.millrace.cli;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.graph.Program;

/** A job that has been checked and planned. */
record PlannedJob(JobDefinition definition, JobGraph graph, JobSettings settings, String answers) {
  /** Tells the user the program's notices. Throws {@link RefusedException} if it is invalid. */
  static PlannedJob of(JobDefinition definition, Terminal terminal) {
    return of(definition, definition.compile(), terminal);
  }

  static PlannedJob of(JobDefinition definition, Program program, Terminal terminal) {
    program.notices().forEach(notice -> terminal.tell("Notice: " + notice));
    JobSettings settings = JobSettings.of(program.settings());
    program.graph().requireKeyGroupsFor(settings.parallelism(), settings.maxParallelism());
    return new PlannedJob(definition, program.graph(), settings, program.answers());
  }

  static PlannedJob of(JobFile file, String text, Terminal terminal) {
    return of(file.parse(text, notice -> terminal.tell("Notice: " + notice)), terminal);
  }

  static PlannedJob of(JobFile file, Terminal terminal) {
    if (file.isJar()) {
      JarProgram program = file.startJar(terminal, terminal.err());
      return program.plan(program.first());
    }
    return of(file, JobFile.readText(file.path()), terminal);
  }
}
