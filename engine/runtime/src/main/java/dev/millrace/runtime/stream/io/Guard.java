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

  public void run(Action code) {
    call(
        () -> {
          code.run();
          return this;
        });
  }
}
