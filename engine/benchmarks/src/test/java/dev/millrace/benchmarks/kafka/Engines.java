package dev.millrace.benchmarks.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Runs a script to its end as a process of either engine, with a checkpoint every 10 s. */
record Engines(Path work, Path millrace, String flinkClasses) {
  enum Engine {
    FLINK,
    MILLRACE
  }

  /** What a run has printed and cost. */
  record Outcome(List<String> output, double cpuSeconds) {}

  Outcome run(Engine engine, String script, int parallelism)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(work, "run");
    Files.writeString(folder.resolve("job.sql"), script);
    Files.writeString(
        folder.resolve("config.yaml"),
        """
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        parallelism.default: %d
        pipeline.object-reuse: true
        table.local-time-zone: UTC
        table.exec.sink.require-on-conflict: false
        execution.checkpointing.interval: 10s
        execution.checkpointing.dir: file://%s/state
        restart-strategy.type: none
        io.tmp.dirs: %2$s
        """
            .formatted(parallelism, folder));
    List<String> command =
        new ArrayList<>(
            List.of("bash", "-c", "TIMEFORMAT='%U %S'; { time \"$@\" >out 2>log; } 2>time", "-"));
    command.addAll(engine == Engine.FLINK ? onFlink() : onMillrace(parallelism));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("LC_ALL", "C.UTF-8");
    if (builder.start().waitFor() != 0) {
      throw new IllegalStateException(
          engine + " failed:\n" + Files.readString(folder.resolve("log")));
    }
    return new Outcome(
        Files.readAllLines(folder.resolve("out")),
        Pattern.compile("\\s")
            .splitAsStream(Files.readString(folder.resolve("time")))
            .mapToDouble(Double::parseDouble)
            .sum());
  }

  private List<String> onFlink() {
    return List.of(
        "java",
        "-Xms4g",
        "-Xmx4g",
        "-XX:+UseParallelGC",
        "-XX:+UseTransparentHugePages",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-cp",
        flinkClasses,
        "SqlOnFlink",
        "job.sql");
  }

  private List<String> onMillrace(int parallelism) {
    return List.of(
        millrace.toString(),
        "run",
        "job.sql",
        "--parallelism=" + parallelism,
        "--state-dir=state",
        "-Dtable.local-time-zone=UTC");
  }
}
