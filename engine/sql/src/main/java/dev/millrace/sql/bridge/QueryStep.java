package dev.millrace.sql.bridge;

import dev.millrace.api.plan.Feed;
import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Stream;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Subgraph;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A planned query as a step of a Java program. Its nodes join the program's graph, with operators
 * in place of the sources and the sink that stand for streams.
 */
final class QueryStep implements Subgraph {
  private final JobGraph plan;
  private final String identity;
  private final boolean alone;
  private final List<StreamInput> inputs;

  /** A step that is {@code alone} is the only query of its job. */
  QueryStep(JobGraph plan, String identity, boolean alone) {
    this.plan = plan;
    this.identity = identity;
    this.alone = alone;
    this.inputs =
        plan.nodes().stream()
            .map(QueryStep::reading)
            .filter(Objects::nonNull)
            .map(StreamInput.Reading::input)
            .distinct()
            .toList();
  }

  List<List<Feed>> feeds() {
    return inputs.stream().map(input -> input.feeds).toList();
  }

  @Override
  public String name() {
    return "Table";
  }

  @Override
  public Object identity() {
    return identity;
  }

  @Override
  public int addTo(JobGraph.Builder graph, StepContext step) {
    int first = graph.size();
    // The nodes that still run beside the stream that they read, and so keep its order.
    Set<Integer> beside = new HashSet<>();
    for (Node node : plan.nodes()) {
      List<Edge> edges = node.inputs().stream().map(edge -> shifted(edge, first)).toList();
      StreamInput.Reading reading = reading(node);
      boolean follows =
          edges.size() == 1
              && edges.get(0).routing() == Edge.Routing.FORWARD
              && beside.contains(edges.get(0).from().node())
              && node.state() == null;
      if (reading != null) {
        edges = edgesOf(reading.input(), step);
      }
      int parallelism =
          reading != null || follows ? parallelismOf(edges, graph) : node.parallelism();
      int added = graph.add(joined(node, parallelism, edges, graph, step));
      if (reading != null || follows) {
        beside.add(added);
      }
    }
    // A stream's sink is the only one, and so comes last.
    return graph.size() - 1;
  }

  private Node joined(
      Node node, int parallelism, List<Edge> edges, JobGraph.Builder graph, StepContext step) {
    if (node instanceof Node.Read read) {
      return read.source() instanceof StreamInput.Reading reading
          ? new Node.Transform(
              read.name(), parallelism, edges, null, () -> new ToRowsOperator(reading, read))
          : new Node.Read(
              read.name(),
              parallelism,
              scoped(read.state(), step),
              read.source(),
              read.eventTime(),
              read.idleTimeoutMillis(),
              read.splitsInTurn(),
              read.alignment());
    }
    if (node instanceof Node.Write write) {
      return write.sink() instanceof StreamOutput output
          ? new Node.Transform(write.name(), parallelism, edges, null, output::newOperator)
          : new Node.Write(
              write.name(),
              write.parallelism(),
              edges.get(0),
              unusedId(write.id(), graph),
              write.sink());
    }
    StateSpec state = node.state();
    return new Node.Transform(
        node.name(),
        parallelism,
        edges,
        state == null ? null : scoped(state, step),
        ((Node.Transform) node).operator());
  }

  /** A job of nothing but SQL has the ids that the same script would have. */
  private StateSpec scoped(StateSpec state, StepContext step) {
    return alone && inputs.isEmpty()
        ? state
        : new StateSpec(
            step.id() + "/" + state.id(),
            state.description(),
            state.schema(),
            state.check(),
            stored -> false,
            state.retractors().stream().map(id -> step.id() + "/" + id).toList(),
            state.layout());
  }

  private List<Edge> edgesOf(StreamInput input, StepContext step) {
    return IntStream.range(0, step.edges().size())
        .filter(i -> step.plan().inputs().get(i).logical() == inputs.indexOf(input))
        .mapToObj(step.edges()::get)
        .toList();
  }

  private static int parallelismOf(List<Edge> edges, JobGraph.Builder graph) {
    List<Integer> senders =
        edges.stream()
            .map(
                edge ->
                    edge.routing() == Edge.Routing.FORWARD
                        ? graph.node(edge.from().node()).parallelism()
                        : Node.JOB_PARALLELISM)
            .distinct()
            .toList();
    return senders.size() == 1 ? senders.get(0) : Node.JOB_PARALLELISM;
  }

  /** Any writer of a table can publish what another has staged, so numbering them is safe. */
  private static String unusedId(String wanted, JobGraph.Builder graph) {
    Set<String> used = new HashSet<>();
    for (int i = 0; i < graph.size(); i++) {
      if (graph.node(i) instanceof Node.Write write) {
        used.add(write.id());
      }
    }
    String id = wanted;
    for (int number = 2; used.contains(id); number++) {
      id = wanted + "~" + number;
    }
    return id;
  }

  private static Edge shifted(Edge edge, int by) {
    Stream from = edge.from();
    return new Edge(
        new Stream(from.node() + by, from.output(), from.codec()),
        edge.routing(),
        edge.key(),
        edge.dealer(),
        edge.chainable());
  }

  private static StreamInput.@Nullable Reading reading(Node node) {
    return node instanceof Node.Read read && read.source() instanceof StreamInput.Reading reading
        ? reading
        : null;
  }
}
