package dev.millrace.cli;

import dev.millrace.cli.progress.StatusLine;
import java.io.PrintStream;

/** Standard output, which carries only results, and standard error for all else. */
record Terminal(PrintStream out, PrintStream err, StatusLine status) {
  /** One that shows no progress. */
  Terminal(PrintStream out, PrintStream err) {
    this(out, err, StatusLine.NONE);
  }

  void tell(String line) {
    err.println(line);
  }
}
