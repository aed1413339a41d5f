package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** One run of the command in this JVM, on a thread of its own. */
final class Invocation implements AutoCloseable {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Shutdown shutdown = new Shutdown();
  private final CompletableFuture<Integer> status;

  Invocation(Object... arguments) {
    Terminal terminal =
        new Terminal(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    status =
        CompletableFuture.supplyAsync(
            () -> Main.execute(terminal, shutdown, words), work -> new Thread(work).start());
  }

  static Invocation completed(Object... arguments) {
    Invocation invocation = new Invocation(arguments);
    invocation.status();
    return invocation;
  }

  static void until(Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .pollInterval(Duration.ofMillis(10))
        .until(condition);
  }

  int status() {
    return status.orTimeout(90, TimeUnit.SECONDS).join();
  }

  String out() {
    return out.toString(UTF_8);
  }

  /** The printed rows, without subtask numbers. */
  List<String> rows() {
    return out().lines().map(line -> line.replaceFirst("^\\d+> ", "")).toList();
  }

  String err() {
    return err.toString(UTF_8);
  }

  /** Does what a signal does, and waits for the end. */
  int stop() {
    shutdown.request();
    return status();
  }

  @Override
  public void close() {
    stop();
  }
}
