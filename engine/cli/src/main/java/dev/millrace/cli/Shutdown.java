package dev.millrace.cli;

import java.util.concurrent.CompletableFuture;

/** Turns SIGINT and SIGTERM into a request that a running job can honour before the JVM ends. */
final class Shutdown {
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

  private void awaitCommand() {
    if (honoured && !status.isDone()) {
      request();
      // The JVM would otherwise exit with the signal's status, though the stop was clean.
      Runtime.getRuntime().halt(status.join());
    }
  }
}
