package dev.millrace.benchmarks.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.graph.Program;
import dev.millrace.runtime.worker.LocalJob;
import dev.millrace.sql.SqlCompiler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Compares Millrace with Flink on generated queries. Flink's answers are kept between runs. */
@Command(name = "differential", mixinStandardHelpOptions = true)
public final class Differential implements Callable<Integer> {
  @Option(names = "--first", description = "The first seed.")
  private long first = 1;

  @Option(names = "--count", description = "How many seeds to try.")
  private int count = 1000;

  @Option(names = "--work", required = true, description = "Gets a folder for each seed.")
  private Path work = Path.of("");

  @Parameters(
      arity = "1..*",
      description = "A command that runs the script named after it on Flink.")
  private List<String> flink = new ArrayList<>();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Differential()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    int unanswered = 0;
    int different = 0;
    for (long seed = first; seed < first + count; seed++) {
      Case generated = Case.generate(seed, work.resolve(Long.toString(seed)));
      String reference = askFlink(generated);
      if (reference == null) {
        unanswered++;
        continue;
      }
      String difference = compare(Case.materialise(reference), generated, seed % 2 == 0 ? 1 : 3);
      if (difference != null) {
        different++;
        System.out.println(generated.file() + ": " + difference);
      }
    }
    System.out.printf(
        "%d the same, %d different, %d that Flink did not run%n",
        count - different - unanswered, different, unanswered);
    return different == 0 ? 0 : 1;
  }

  /** Null if Flink refuses the script or fails on it. */
  private @Nullable String askFlink(Case generated) throws IOException, InterruptedException {
    String name = "flink-" + Integer.toHexString(generated.script().hashCode());
    Path answer = generated.file().resolveSibling(name + ".out");
    Path error = generated.file().resolveSibling(name + ".error");
    if (!Files.exists(answer) && !Files.exists(error)) {
      Path partial = generated.file().resolveSibling(name);
      List<String> command = new ArrayList<>(flink);
      command.add(generated.file().toString());
      ProcessBuilder process = new ProcessBuilder(command).redirectErrorStream(true);
      int status = process.redirectOutput(partial.toFile()).start().waitFor();
      Files.move(partial, status == 0 ? answer : error);
    }
    return Files.exists(answer) ? Files.readString(answer) : null;
  }

  private static @Nullable String compare(
      Map<String, Integer> expected, Case generated, int parallelism) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try {
      Map<String, String> options = Map.of(JobSettings.PARALLELISM, Integer.toString(parallelism));
      Program program = SqlCompiler.compile("job.sql", generated.script(), options, Map.of());
      LocalJob.run(
          program.graph(),
          JobSettings.of(program.settings()),
          new PrintStream(printed, true, UTF_8));
    } catch (RuntimeException | AssertionError e) {
      return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    }
    Map<String, Integer> actual = Case.materialise(printed.toString(UTF_8));
    TreeSet<String> rows = new TreeSet<>(expected.keySet());
    rows.addAll(actual.keySet());
    rows.removeIf(row -> expected.getOrDefault(row, 0).equals(actual.getOrDefault(row, 0)));
    return rows.isEmpty()
        ? null
        : "%d rows differ; Flink has %d and Millrace %d of %s"
            .formatted(
                rows.size(),
                expected.getOrDefault(rows.first(), 0),
                actual.getOrDefault(rows.first(), 0),
                rows.first());
  }
}
