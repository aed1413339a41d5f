package dev.millrace.benchmarks.pause;

import dev.millrace.benchmarks.workers.Revision;
import dev.millrace.benchmarks.workers.WorkerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Separate worker processes on a state folder. */
final class MillraceEngine implements Engine {
  private final Revision revision;

  MillraceEngine(Path launcher, Path work, List<String> jobArguments, Consumer<String> output)
      throws IOException {
    Path folder = Files.createTempDirectory(work, "millrace");
    List<String> arguments = new ArrayList<>();
    arguments.add("--program=" + work.resolve("job.jar"));
    arguments.add("--storage=" + folder.resolve("state"));
    arguments.add("-Dio.tmp.dirs=" + folder);
    arguments.add("--");
    arguments.addAll(jobArguments);
    revision =
        new Revision(
            "a",
            index ->
                new WorkerProcess(
                    List.of(launcher.toString()),
                    "a",
                    index,
                    arguments,
                    work.resolve("log"),
                    output));
  }

  @Override
  public void scaleTo(int parallelism) throws IOException, InterruptedException {
    revision.scaleTo(parallelism);
  }

  @Override
  public @Nullable Long reportedPause() {
    return revision.view().pauseMillis();
  }

  @Override
  public void close() {
    revision.close();
  }
}
