package dev.millrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.plan.JobRunner;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.stream.plan.EmbeddedRunner;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/** Runs whole bounded jobs in a test's JVM. */
public final class Jobs {
  /** A program's {@code main}, or any code that calls {@code execute()}. */
  @FunctionalInterface
  public interface Main {
    void run() throws Exception;
  }

  private Jobs() {}

  /**
   * Runs each job of the program to its end, and returns what it printed, without subtask numbers.
   */
  public static List<String> run(int parallelism, Main program) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    Map<String, String> overrides = Map.of(JobSettings.PARALLELISM, Integer.toString(parallelism));
    JobRunner before = JobRunner.CHOSEN.get();
    JobRunner.CHOSEN.set(new EmbeddedRunner(overrides, new PrintStream(printed, true, UTF_8)));
    try {
      program.run();
    } finally {
      JobRunner.CHOSEN.set(before);
    }
    return printed
        .toString(UTF_8)
        .lines()
        .map(line -> line.replaceFirst("^(?:\\d+> |([^:>]+):\\d+(> ))", "$1$2"))
        .toList();
  }
}
