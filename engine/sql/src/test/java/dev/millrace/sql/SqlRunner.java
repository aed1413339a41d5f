package dev.millrace.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.graph.Program;
import dev.millrace.runtime.worker.LocalJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs bounded scripts in this JVM, in UTC unless they set a zone. */
public final class SqlRunner {
  private static final Pattern PRINTED =
      Pattern.compile("(?:\\d+> |(.+?)(?::\\d+)?> )??([+][IU]|-[UD])(\\[.*])", Pattern.DOTALL);

  private SqlRunner() {}

  public static Program compile(String script, int parallelism) {
    // On the script's first line, so that messages keep their line numbers.
    return SqlCompiler.compile(
        "job.sql",
        "SET 'table.local-time-zone' = 'UTC'; " + script,
        Map.of(JobSettings.PARALLELISM, Integer.toString(parallelism)),
        Map.of());
  }

  /** The lines of standard output. */
  public static List<String> printed(String script, int parallelism) {
    Program program = compile(script, parallelism);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(bytes, true, UTF_8);
    out.print(program.answers());
    if (!program.graph().nodes().isEmpty()) {
      LocalJob.run(program.graph(), JobSettings.of(program.settings()), out);
    }
    return bytes.toString(UTF_8).lines().toList();
  }

  /** What the print tables hold in the end; see {@link #materialise}. */
  public static List<String> rows(String script, int parallelism) {
    return materialise(printed(script, parallelism));
  }

  /**
   * Applies printed changes, and returns the rows that remain, sorted, as {@code +I[a, 1]} or
   * {@code name> +I[a, 1]}. Fails on the retraction of a row that is not there.
   */
  public static List<String> materialise(List<String> lines) {
    Map<String, Integer> counts = new TreeMap<>();
    for (String line : lines) {
      Matcher change = PRINTED.matcher(line);
      if (change.matches()) {
        String name = change.group(1) == null ? "" : change.group(1) + "> ";
        int step = change.group(2).startsWith("+") ? 1 : -1;
        if (counts.merge(name + "+I" + change.group(3), step, Integer::sum) < 0) {
          throw new AssertionError("Retraction of a row that is not in the result: " + line);
        }
      }
    }
    List<String> rows = new ArrayList<>();
    counts.forEach((row, count) -> rows.addAll(Collections.nCopies(count, row)));
    return rows;
  }

  /** Writes lines of CSV, where an empty field is null, and returns the table's CREATE TABLE. */
  public static String csvTable(Path folder, String name, String columns, String... lines) {
    try {
      Path file = Files.write(folder.resolve(name + ".csv"), List.of(lines));
      return ("CREATE TABLE %s (%s) WITH ('connector' = 'filesystem', 'path' = '%s',"
              + " 'format' = 'csv', 'csv.null-literal' = '');\n")
          .formatted(name, columns, file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
