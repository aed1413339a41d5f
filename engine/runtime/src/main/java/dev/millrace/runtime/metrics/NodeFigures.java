package dev.millrace.runtime.metrics;

import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.state.KeyGroupRange;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One node of a running job's graph, and what its subtasks have done.
 *
 * @param name as in the plan; it can quote the program's literals
 * @param kind the first word of the name, which quotes nothing
 * @param chain the index of the first of the nodes that share threads with this one
 * @param mostParallelism what the node would run at however high the job's parallelism is
 * @param bounded whether this is a source whose input ends
 * @param partitioned whether this is a source that can use no more subtasks than it has splits
 * @param places where each subtask runs
 * @param subtasks in order, without those of workers that did not answer
 */
public record NodeFigures(
    int index,
    String name,
    String kind,
    Role role,
    int chain,
    int mostParallelism,
    boolean bounded,
    boolean partitioned,
    List<Input> inputs,
    List<Place> places,
    List<SubtaskFigures> subtasks) {

  public enum Role {
    SOURCE,
    OPERATOR,
    SINK
  }

  /** An edge from an earlier node. */
  public record Input(int node, Edge.Routing routing) {}

  /** A subtask's worker, and the key groups from the first up to the one before the end. */
  public record Place(int worker, int firstKeyGroup, int endKeyGroup) {}

  public int parallelism() {
    return places.size();
  }

  static NodeFigures of(
      Topology topology, int maxParallelism, int index, List<SubtaskFigures> all) {
    Node node = topology.node(index);
    int parallelism = topology.parallelism(index);
    return new NodeFigures(
        index,
        node.name(),
        kindOf(node),
        node instanceof Node.Read
            ? Role.SOURCE
            : node instanceof Node.Write ? Role.SINK : Role.OPERATOR,
        topology.head(index),
        node.parallelism() == Node.JOB_PARALLELISM ? maxParallelism : Math.abs(node.parallelism()),
        node instanceof Node.Read read && read.source().isBounded(),
        node instanceof Node.Read read && read.source().isPartitioned(),
        node.inputs().stream().map(edge -> new Input(edge.from().node(), edge.routing())).toList(),
        IntStream.range(0, parallelism)
            .mapToObj(
                subtask -> {
                  KeyGroupRange range = KeyGroupRange.of(subtask, parallelism, maxParallelism);
                  return new Place(topology.worker(subtask), range.start(), range.end());
                })
            .toList(),
        all.stream()
            .filter(figures -> figures.node() == index)
            .sorted(Comparator.comparingInt(SubtaskFigures::subtask))
            .toList());
  }

  static String kindOf(Node node) {
    return node.name().split("\\P{L}", 2)[0];
  }
}
