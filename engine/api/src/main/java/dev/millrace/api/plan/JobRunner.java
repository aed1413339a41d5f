package dev.millrace.api.plan;

import dev.millrace.api.RefusedException;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs a program for {@code execute()}. The engine provides one through {@link ServiceLoader}. */
@FunctionalInterface
public interface JobRunner {
  /** The runner that a launcher or a test has chosen for a thread and those it starts, if any. */
  ThreadLocal<@Nullable JobRunner> CHOSEN = new InheritableThreadLocal<>();

  /** Returns when the job has finished, and throws if it fails. */
  void run(Pipeline pipeline) throws InterruptedException;

  /** Returns at once. Cancelling the result stops the job. */
  default CompletableFuture<?> start(Pipeline pipeline) {
    CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                run(pipeline);
                outcome.complete(true);
              } catch (Throwable thrown) {
                outcome.completeExceptionally(thrown);
              }
            },
            "job");
    thread.start();
    var unused =
        outcome.whenComplete(
            (finished, thrown) -> {
              if (outcome.isCancelled()) {
                thread.interrupt();
              }
            });
    return outcome;
  }

  /** Options from outside the program, which win over its own. */
  default Map<String, String> overrides() {
    return Map.of();
  }

  static JobRunner current() {
    JobRunner chosen = CHOSEN.get();
    return chosen != null
        ? chosen
        : ServiceLoader.load(JobRunner.class)
            .findFirst()
            .orElseThrow(
                () ->
                    new RefusedException(
                        "No engine is on the class path. Run the jar with `millrace run`, or add millrace-runtime."));
  }
}
