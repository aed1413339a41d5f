package dev.millrace.cli;

import dev.millrace.runtime.graph.Program;
import dev.millrace.runtime.util.JarLoader;
import dev.millrace.sql.SqlCompiler;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job as the user wrote it.
 *
 * @param java the program, if it is no script
 * @param jars the locations of further jars
 * @param options win over the script's own {@code SET}
 * @param variables laid over the process's environment
 */
record JobDefinition(
    String fileName,
    String sql,
    @Nullable Java java,
    List<String> jars,
    Map<String, String> options,
    Map<String, String> variables) {

  /** A jar's location, and how to call its main method. */
  record Java(String jar, @Nullable String mainClass, List<String> arguments) {}

  /** The locations of all jars, with the program's own first. */
  List<String> allJars() {
    return java == null ? jars : Stream.concat(Stream.of(java.jar()), jars.stream()).toList();
  }

  Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(variables);
    return environment;
  }

  List<Path> localJars() {
    return LocalJars.files(this);
  }

  /** Plans the script, given the files of its jars. */
  Program compile(List<Path> files) {
    return files.isEmpty()
        ? SqlCompiler.compile(fileName, sql, options, environment())
        : new JarLoader(files)
            .inContext(() -> SqlCompiler.compile(fileName, sql, options, environment()));
  }

  @Override
  public String toString() {
    return fileName;
  }
}
