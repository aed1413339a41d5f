package dev.millrace.benchmarks.pause;

import dev.millrace.benchmarks.workers.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Takes the job {@code Revisits} from parallelism 2 to 3 and back. A pause runs from the last
 * record of the old subtasks until every new one has processed a record against restored state.
 */
@Command(name = "compare-pause")
public final class PauseBenchmark implements Callable<Integer> {
  /** Two checkpoints after the fill, so that neither engine is still writing that. */
  private static final long SETTLE_MILLIS = 25_000;

  /** A line from the job: what happened, at what parallelism, and its time or count. */
  private record Sign(String kind, int parallelism, long figure) {}

  private final List<Sign> signs = new CopyOnWriteArrayList<>();

  @Option(names = "--launcher", required = true)
  private Path launcher = Path.of("");

  @Option(names = "--flink", required = true)
  private Path flink = Path.of("");

  @Option(names = "--work", required = true)
  private Path work = Path.of("");

  @Option(names = "--no-flink")
  private boolean withoutFlink;

  @Option(names = "--heavy", description = "Input at full speed, not 1,000 records a second.")
  private boolean heavy;

  @Parameters(paramLabel = "KEYS")
  private List<Long> sizes = List.of(1_000_000L, 10_000_000L);

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new PauseBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.printf(
        "%-9s %11s %7s %9s %12s %16s %17s%n",
        "engine", "keys", "change", "pause ms", "reported ms", "edit to end ms", "records/s after");
    for (long keys : sizes) {
      List<String> arguments = List.of(Long.toString(keys), heavy ? "0" : "1");
      measure("Millrace", keys, new MillraceEngine(launcher, work, arguments, this::hear));
      if (!withoutFlink && keys == Collections.max(sizes)) {
        measure("Flink", keys, new FlinkEngine(flink, work, arguments, this::hear));
      }
    }
    return 0;
  }

  private void measure(String name, long keys, Engine engine)
      throws IOException, InterruptedException {
    try (engine) {
      signs.clear();
      engine.scaleTo(2);
      Processes.await("the keys to be filled", () -> !figures("filled", 0).isEmpty());
      Thread.sleep(SETTLE_MILLIS);
      rescale(name, keys, engine, 2, 3);
      rescale(name, keys, engine, 3, 2);
    }
  }

  private void rescale(String name, long keys, Engine engine, int from, int to)
      throws IOException, InterruptedException {
    signs.clear();
    long edited = System.currentTimeMillis();
    engine.scaleTo(to);
    long returned = System.currentTimeMillis();
    Processes.await("10 s of records", () -> figures("counted", to).size() >= to);
    long resumed = Collections.max(figures("first", to));
    System.out.printf(
        Locale.ROOT,
        "%-9s %,11d %7s %,9d %12s %,16d %,17d%n",
        name,
        keys,
        from + " to " + to,
        resumed - Collections.max(figures("last", from)),
        Objects.toString(engine.reportedPause(), ""),
        Math.max(returned, resumed) - edited,
        figures("counted", to).stream().limit(to).mapToLong(Long::longValue).sum() / 10);
  }

  private void hear(String line) {
    if (line.matches("[a-z]+ \\d+ \\d+")) {
      String[] words = line.split(" ", -1);
      signs.add(new Sign(words[0], Integer.parseInt(words[1]), Long.parseLong(words[2])));
    }
  }

  private List<Long> figures(String kind, int parallelism) {
    return signs.stream()
        .filter(sign -> sign.kind.equals(kind) && sign.parallelism == parallelism)
        .map(Sign::figure)
        .toList();
  }
}
