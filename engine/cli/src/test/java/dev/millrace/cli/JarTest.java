package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.RefusedException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarTest {
  private static final String IMPORTS =
      Stream.of(
              "environment",
              "functions",
              "state",
              "typeinfo",
              "eventtime",
              "connector.source",
              "connector.file")
          .map(name -> "import dev.millrace.api." + name + ".*;")
          .collect(Collectors.joining());

  private final PrintStream standardOutput = System.out;
  @TempDir Path folder;

  @AfterEach
  void restoreStandardOutput() {
    System.setOut(standardOutput);
  }

  /** A jar whose main class, Job, has these statements after its environment, and these members. */
  private Path jar(String statements, String members) throws Exception {
    Path work = Files.createTempDirectory(folder, "jar");
    Path source =
        Files.writeString(
            work.resolve("Job.java"),
            IMPORTS
                + "public class Job { public static void main(String[] args) throws Exception {"
                + "var env = StreamExecutionEnvironment.getExecutionEnvironment();"
                + statements
                + "}"
                + members
                + "}");
    Path api =
        Path.of(RefusedException.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path jar = work.resolve("job.jar");
    tool("javac", "-proc:none", "-cp", api, "-d", work.resolve("classes"), source);
    tool("jar", "-c", "-f", jar, "-e", "Job", "-C", work.resolve("classes"), ".");
    return jar;
  }

  private static void tool(String name, Object... arguments) {
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.err, System.err, words))
        .isZero();
  }

  private static void assertEnds(int status, String message, Object... arguments) {
    Invocation invocation = Invocation.completed(arguments);
    assertThat(invocation.err()).contains(message);
    assertThat(invocation.status()).isEqualTo(status);
  }

  @Test
  void runsEachJobInTurnBetweenTheProgramsOwnOutput() throws Exception {
    Path jar =
        jar(
            """
            env.setParallelism(5);
            System.out.println(args[0] + env.getParallelism());
            env.fromData("one").print();
            env.execute();
            System.out.println(env.fromSequence(2, Long.MAX_VALUE).executeAndCollect(2));
            env.fromData("four").print("last");
            env.execute();
            System.out.println(Job.class.getResource("/com/fasterxml/jackson/core/JsonParser.class"));
            """,
            "");
    Invocation run =
        Invocation.completed(
            "run", jar, "-p", 1, "--state-dir", folder.resolve("state"), "--", "--at=");
    assertThat(run.out().lines()).containsExactly("--at=1", "one", "[2, 3]", "last> four", "null");
    assertThat(run.err()).contains("wins over its '5'");
    assertThat(run.status()).isZero();

    Invocation explain = Invocation.completed("explain", jar, "--", "hidden");
    assertThat(explain.out()).contains("Collection Source", "Print").doesNotContain("hidden");
    assertEnds(0, "is valid", "check", jar, "--", "x");
  }

  @Test
  void saysWhatIsWrong() throws Exception {
    Path jar =
        jar(
            """
            if (args[0].equals("nothing")) return;
            env.fromData(0).map(Job::divide).name("Divide").print();
            env.execute();
            """,
            "static int divide(int n) { return 1 / n; } static class Other {}");
    assertEnds(
        1,
        "'Divide' failed: java.lang.ArithmeticException: / by zero\n\tat Job.divide(",
        "run",
        jar,
        "x");
    assertEnds(1, "'Job.main' failed: java.lang.ArrayIndexOutOfBoundsException", "run", jar);
    assertEnds(2, "without starting a job", "check", jar, "nothing");
    assertEnds(2, "has no class Jobb", "run", jar, "--main-class", "Jobb");
    assertEnds(2, "has no `public static void main", "run", jar, "--main-class", "Job$Other");
    assertEnds(2, "no option named 'paralelism.default'", "run", jar, "-Dparalelism.default=2");
    assertEnds(
        2, "cannot be read as a jar", "run", Files.writeString(folder.resolve("text.jar"), "text"));
  }

  private Path counter(String uid, String field, String mark) throws Exception {
    return jar(
        """
        env.enableCheckpointing(20);
        var rate = RateLimiterStrategy.perSecond(Double.parseDouble(args[1]));
        env.fromSource(new DataGeneratorSource<>(n -> n, 9000, rate, Types.LONG), WatermarkStrategy.noWatermarks(), "n").uid("n")
            .keyBy(n -> n %% 3).map(new Count()).uid("%s")
            .sinkTo(FileSink.forRowFormat(new Path(args[0]), new SimpleStringEncoder<String>()).build());
        env.execute();
        System.out.println("finished");
        """
            .formatted(uid),
        """
        public static class Tally { %s public long count; }
        static class Count extends RichMapFunction<Long, String> {
          public String map(Long n) throws Exception {
            var state = getRuntimeContext().getState(new ValueStateDescriptor<>("tally", Tally.class));
            Tally tally = state.value() == null ? new Tally() : state.value();
            String line = n %% 3 + " " + tally.count++ + " " + %s + n;
            state.update(tally);
            return line;
          }
        }
        """
            .formatted(field, mark));
  }

  @Test
  void aStateClassGainsAFieldBetweenRescales() throws Exception {
    Path first = counter("count", "", "\"old \"");
    Path second = counter("count", "public String added = \"new \";", "tally.added");
    Path state = folder.resolve("state");
    Path out = Files.createDirectory(folder.resolve("out"));
    for (int parallelism : new int[] {1, 4}) {
      int before = published(out).size();
      try (Invocation run =
          new Invocation(
              "run",
              parallelism == 1 ? first : second,
              "-p",
              parallelism,
              "--state-dir",
              state,
              out,
              100)) {
        Invocation.until(() -> published(out).size() > before + 5);
        assertThat(run.stop()).isZero();
        assertThat(run.out()).isEmpty();
      }
    }
    assertEnds(
        2, "would lose state", "check", counter("renamed", "", "\"\""), "--against", state, out, 1);
    Invocation last = Invocation.completed("run", second, "-p", 2, "--from", state, out, 1e9);
    assertThat(last.out()).as(last.err()).isEqualTo("finished\n");

    List<String[]> lines = published(out).stream().map(Pattern.compile(" ")::split).toList();
    assertThat(lines.stream().map(line -> Integer.parseInt(line[3])).sorted())
        .containsExactlyElementsOf(IntStream.range(0, 9000).boxed().toList());
    assertThat(
            lines.stream()
                .map(line -> Integer.parseInt(line[0]) + 3 * Integer.parseInt(line[1]))
                .sorted())
        .containsExactlyElementsOf(IntStream.range(0, 9000).boxed().toList());
    assertThat(lines.stream().map(line -> line[2]).distinct())
        .containsExactlyInAnyOrder("old", "new");
  }

  /** Lists by name alone, since hidden files are renamed meanwhile. */
  private static List<String> published(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry :
          entries.filter(it -> !it.getFileName().toString().startsWith(".")).toList()) {
        lines.addAll(Files.isDirectory(entry) ? published(entry) : Files.readAllLines(entry));
      }
    }
    return lines;
  }
}
