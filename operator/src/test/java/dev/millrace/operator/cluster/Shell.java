package dev.millrace.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a command in the project's root. */
final class Shell {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  record Result(List<String> command, int status, String out, String error) {
    String orFail() {
      assertThat(status).as("%s:%n%s%s", command, out, error).isZero();
      return out;
    }
  }

  private Shell() {}

  static Result run(List<String> command, String input) {
    try {
      File out = File.createTempFile("millrace", ".out");
      File error = File.createTempFile("millrace", ".err");
      Process process =
          new ProcessBuilder(command)
              .directory(ROOT.toFile())
              .redirectOutput(out)
              .redirectError(error)
              .start();
      try {
        try (var in = process.getOutputStream()) {
          in.write(input.getBytes(UTF_8));
        }
        assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
        return new Result(
            command,
            process.exitValue(),
            Files.readString(out.toPath()),
            Files.readString(error.toPath()));
      } finally {
        process.destroy();
        Files.delete(out.toPath());
        Files.delete(error.toPath());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  static String run(String... command) {
    return run(List.of(command), "").orFail();
  }

  static boolean has(String program) {
    return List.of(System.getenv("PATH").split(File.pathSeparator)).stream()
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }
}
