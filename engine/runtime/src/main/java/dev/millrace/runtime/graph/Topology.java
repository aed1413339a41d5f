package dev.millrace.runtime.graph;

import java.util.ArrayList;
import java.util.List;

/** A job graph at one parallelism: which nodes share a thread, and which worker runs a subtask. */
public final class Topology {
  /** An input of a node. */
  public record Reader(int node, int input, Edge edge) {}

  private final JobGraph graph;
  private final int parallelism;
  private final int slotsPerWorker;
  private final int[] heads;
  private final List<List<Reader>> readers = new ArrayList<>();

  public Topology(JobGraph graph, int parallelism, int slotsPerWorker) {
    this.graph = graph;
    this.parallelism = parallelism;
    this.slotsPerWorker = slotsPerWorker;
    this.heads = new int[graph.nodes().size()];
    for (int node = 0; node < heads.length; node++) {
      List<Edge> inputs = node(node).inputs();
      readers.add(new ArrayList<>());
      for (int input = 0; input < inputs.size(); input++) {
        Edge edge = inputs.get(input);
        readers.get(edge.from().node()).add(new Reader(node, input, edge));
      }
      boolean chained =
          inputs.size() == 1 && inputs.get(0).chainable() && isOneToOne(inputs.get(0), node);
      heads[node] = chained ? heads[inputs.get(0).from().node()] : node;
    }
  }

  public int size() {
    return heads.length;
  }

  public Node node(int index) {
    return graph.nodes().get(index);
  }

  public int parallelism(int node) {
    int own = node(node).parallelism();
    if (own < 0) {
      return Math.min(parallelism, -own);
    }
    return own == Node.JOB_PARALLELISM ? parallelism : own;
  }

  /** The first node of the chain that holds this one. */
  public int head(int node) {
    return heads[node];
  }

  /** Whether input reaches this chain at once, and not only when an earlier task has a result. */
  public boolean isNearSource(int head) {
    return node(head).inputs().stream()
        .allMatch(edge -> node(heads[edge.from().node()]) instanceof Node.Read);
  }

  public List<Reader> readers(int node) {
    return readers.get(node);
  }

  /** Whether each subtask of the reader gets its records from its own counterpart alone. */
  public boolean isOneToOne(Edge edge, int reader) {
    int senders = parallelism(edge.from().node());
    return senders == parallelism(reader)
        && (senders == 1 || edge.routing() == Edge.Routing.FORWARD);
  }

  /** How many threads run the job: one for each chain and subtask. */
  public int tasks() {
    int tasks = 0;
    for (int node = 0; node < heads.length; node++) {
      tasks += heads[node] == node ? parallelism(node) : 0;
    }
    return tasks;
  }

  public int workers() {
    return worker(parallelism - 1) + 1;
  }

  public int worker(int subtask) {
    return (subtask % parallelism) / slotsPerWorker;
  }
}
