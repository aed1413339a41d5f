package dev.millrace.runtime.stream.io;

import dev.millrace.runtime.stream.batch.UserCode;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;

/** Runs a user's code, and reports what it throws under an operator's name. */
public record Guard(String operator) {
  /** Code that gives no result. */
  public interface Action {
    void run() throws Exception;
  }

  public <T> T call(Callable<T> code) {
    try {
      return code.call();
    } catch (UncheckedIOException ofLaterStep) {
      throw ofLaterStep;
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      throw UserCode.failure(operator, e);
    }
  }

  /**
   * For a thread of the engine's own, on which the user's libraries must find the user's classes.
   */
  void runAsGuest(ClassLoader userClasses, Action code) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(userClasses);
    try {
      run(code);
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  public void run(Action code) {
    call(
        () -> {
          code.run();
          return this;
        });
  }
}
