package dev.millrace.sql.translate;

import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.state.StateSpec;
import java.util.BitSet;

/** Writes the answer to EXPLAIN: a tree from each sink down to its sources. */
final class PlanText {
  private final JobGraph graph;
  private final StringBuilder text = new StringBuilder();
  private final BitSet written = new BitSet();

  private PlanText(JobGraph graph) {
    this.graph = graph;
  }

  static String of(JobGraph graph) {
    PlanText plan = new PlanText(graph);
    for (int node = 0; node < graph.nodes().size(); node++) {
      if (graph.nodes().get(node) instanceof Node.Write) {
        plan.write(node, 0);
      }
    }
    return plan.text.toString();
  }

  private void write(int index, int depth) {
    Node node = graph.nodes().get(index);
    text.append("  ".repeat(depth)).append(node.name());
    if (written.get(index)) {
      text.append("  [shared, see above]\n");
      return;
    }
    written.set(index);
    StateSpec state = node.state();
    text.append(state == null ? "" : "  [state " + state.id() + "]").append('\n');
    for (Edge input : node.inputs()) {
      write(input.from().node(), depth + 1);
    }
  }
}
