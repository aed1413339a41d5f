package dev.millrace.cli;

import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.state.StateSpec;
import java.io.PrintStream;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "explain",
    description = "Prints a job's plan with its state ids.",
    footerHeading = "%nExample:%n",
    footer = "  millrace explain job.sql --parallelism 4")
final class ExplainCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private JobFile file = new JobFile();

  ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    PlannedJob job = PlannedJob.of(file, terminal);
    Topology topology = new Topology(job.graph(), job.settings().parallelism(), 1);
    PrintStream out = terminal.out();
    int tasks = 0;
    for (int head = 0; head < topology.size(); head++) {
      if (topology.head(head) == head) {
        out.printf("Task %d, parallelism %d%n", ++tasks, topology.parallelism(head));
        for (int index = head; index < topology.size(); index++) {
          if (topology.head(index) == head) {
            print(index, topology.node(index), out);
          }
        }
      }
    }
  }

  private static void print(int index, Node node, PrintStream out) {
    out.printf("  [%d] %s%n", index, node.name());
    if (!node.inputs().isEmpty()) {
      String inputs =
          node.inputs().stream().map(ExplainCommand::describe).collect(Collectors.joining(", "));
      out.printf("      reads %s%n", inputs);
    }
    StateSpec state = node.state();
    if (state != null) {
      out.printf("      state %s (%s)%n", state.id(), state.description());
    }
  }

  private static String describe(Edge edge) {
    String from = "[" + edge.from().node() + "]";
    return edge.routing() == Edge.Routing.FORWARD
        ? from
        : from + " " + edge.routing().name().toLowerCase(Locale.ROOT);
  }
}
