package dev.millrace.benchmarks.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Starts the processes that a benchmark measures, and waits for what they do. */
public final class Processes {
  private static final Duration PATIENCE = Duration.ofMinutes(15);
  private static final long POLL_MILLIS = 50;

  private Processes() {}

  /** Standard error is added to the log. The process ends with this one. */
  public static Process start(ProcessBuilder builder, Path log, Consumer<String> output)
      throws IOException {
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    Process process = builder.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile())).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Thread reader =
        new Thread(
            () -> {
              try {
                process.inputReader(UTF_8).lines().forEach(output);
              } catch (UncheckedIOException killed) {
                // Killing a process closes its streams under their reader.
              }
            });
    reader.setDaemon(true);
    reader.start();
    return process;
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long began = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        throw new IllegalStateException("Waited " + PATIENCE.toMinutes() + " minutes for " + what);
      }
      Thread.sleep(POLL_MILLIS);
    }
  }
}
