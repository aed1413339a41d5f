package dev.millrace.runtime.stream.serializer;

/** Says why a class cannot be stored and what to do, as the end of a sentence about it. */
final class UnstorableException extends RuntimeException {
  UnstorableException(String predicate) {
    super(predicate);
  }
}
