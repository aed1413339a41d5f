package dev.millrace.runtime.dataflow;

import java.io.PrintStream;

/** Where in a job a piece of code runs. */
public interface SubtaskContext {
  int subtask();

  int parallelism();

  /** Processing time, in epoch milliseconds. */
  long now();

  /** Where results that are meant for standard output go. */
  PrintStream standardOutput();
}
