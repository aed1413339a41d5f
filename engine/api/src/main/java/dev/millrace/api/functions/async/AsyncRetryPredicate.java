package dev.millrace.api.functions.async;

import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;

/** Which answers are worth another try. */
public interface AsyncRetryPredicate<O> {
  Optional<Predicate<Collection<O>>> resultPredicate();

  Optional<Predicate<Throwable>> exceptionPredicate();
}
