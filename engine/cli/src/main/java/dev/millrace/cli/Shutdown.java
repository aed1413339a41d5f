package dev.millrace.cli;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Turns SIGINT and SIGTERM into a request that a running job can honour before the JVM ends. */
final class Shutdown {
  private static final long PATIENCE_SECONDS = 10;

  private final CompletableFuture<Integer> status = new CompletableFuture<>();
  private volatile boolean honoured;
  private volatile boolean requested;

  static Shutdown onSignals() {
    Shutdown shutdown = new Shutdown();
    Runtime.getRuntime().addShutdownHook(new Thread(shutdown::awaitCommand, "shutdown"));
    return shutdown;
  }

  /** From now on, a signal waits for the command to end. */
  void honour() {
    honoured = true;
  }

  void request() {
    requested = true;
  }

  boolean isRequested() {
    return requested;
  }

  void exit(int code) {
    status.complete(code);
    System.exit(code);
  }

  /**
   * A thread that has called {@code System.exit} never returns, so its job could not be stopped.
   */
  private static boolean userCodeExits() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(
            frame ->
                frame.getClassName().equals("java.lang.Runtime")
                    && frame.getMethodName().equals("exit"));
  }

  /** The JVM ignores further signals while it shuts down. */
  private static void tellWhyItWaits() {
    System.err.printf(
        "Still stopping: the job waits for its sinks and its storage. `kill -9 %s` ends it now.%n",
        ProcessHandle.current().pid());
  }

  private void awaitCommand() {
    if (honoured && !status.isDone() && !userCodeExits()) {
      request();
      CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS)
          .execute(Shutdown::tellWhyItWaits);
      // The JVM would otherwise exit with the signal's status, though the stop was clean.
      Runtime.getRuntime().halt(status.join());
    }
  }
}
