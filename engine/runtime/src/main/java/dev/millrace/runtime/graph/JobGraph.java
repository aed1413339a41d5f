package dev.millrace.runtime.graph;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.dataflow.BatchCodec;
import dev.millrace.runtime.state.StateSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * What a job does: nodes, each after those that it reads. It does not depend on the job's
 * parallelism, so a worker plans once and serves any rescale.
 */
public record JobGraph(List<Node> nodes) {
  public List<StateSpec> states() {
    return nodes.stream().map(Node::state).filter(Objects::nonNull).toList();
  }

  /** Throws {@link RefusedException} if some subtask would own no key group. */
  public void requireKeyGroupsFor(int parallelism, int maxParallelism) {
    int widest = nodes.stream().mapToInt(Node::parallelism).reduce(parallelism, Math::max);
    if (widest > maxParallelism) {
      throw new RefusedException(
          "Parallelism %d is above the job's %d key groups (maxParallelism). Lower it."
              .formatted(widest, maxParallelism));
    }
  }

  /** Collects nodes in order. */
  public static final class Builder {
    private final List<Node> nodes = new ArrayList<>();
    private final Set<String> stateIds = new HashSet<>();

    /** Adds a node, and returns its main output. */
    public Stream add(Node node, BatchCodec outputCodec) {
      return new Stream(add(node), 0, outputCodec);
    }

    /** Adds a node, and returns its index. */
    public int add(Node node) {
      StateSpec state = node.state();
      if (state != null && !stateIds.add(state.id())) {
        throw new RefusedException(
            "Two operators have the state id '" + state.id() + "'. Give one of them another.");
      }
      nodes.add(node);
      return nodes.size() - 1;
    }

    public int size() {
      return nodes.size();
    }

    public Node node(int index) {
      return nodes.get(index);
    }

    public JobGraph build() {
      return new JobGraph(List.copyOf(nodes));
    }
  }
}
