package dev.millrace.cli;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a completion script for bash.",
    footerHeading = "%nExample:%n",
    footer = "  source <(millrace completion)")
final class CompletionCommand implements Runnable {
  @Spec private @Nullable CommandSpec spec;

  @Override
  public void run() {
    CommandLine millrace = Objects.requireNonNull(spec).root().commandLine();
    millrace.getOut().print(AutoComplete.bash("millrace", millrace));
    millrace.getOut().flush();
  }
}
