package dev.millrace.cli;

import java.io.PrintStream;

/** Standard output, which carries only results, and standard error for all else. */
record Terminal(PrintStream out, PrintStream err) {
  void tell(String line) {
    err.println(line);
  }
}
