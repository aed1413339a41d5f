package dev.millrace.api.functions.async;

import java.io.Serializable;
import java.util.Collection;
import java.util.function.Predicate;

/** The usual reasons to try again. */
public final class RetryPredicates {
  /** Raw, as in Flink, so that it suits results of any type. */
  @SuppressWarnings("rawtypes")
  public static final EmptyResultPredicate EMPTY_RESULT_PREDICATE = new EmptyResultPredicate<>();

  public static final Predicate<Throwable> HAS_EXCEPTION_PREDICATE =
      (Predicate<Throwable> & Serializable) thrown -> true;

  private RetryPredicates() {}

  /** Holds when there is no result. */
  public static final class EmptyResultPredicate<T>
      implements Predicate<Collection<T>>, Serializable {
    @Override
    public boolean test(Collection<T> results) {
      return results.isEmpty();
    }
  }
}
