package dev.millrace.benchmarks.faults;

/** The job has broken its promise. */
final class Violation extends RuntimeException {
  Violation(String message) {
    super(message);
  }
}
