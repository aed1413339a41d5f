package dev.millrace.operator.autoscale;

import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.NodeFigures;
import dev.millrace.runtime.metrics.SubtaskFigures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a job did between two readings, and what work the whole of its input would be. */
final class Load {
  private final JobFigures before;
  private final JobFigures after;
  private final Map<Integer, List<Flow>> sources;

  private Load(JobFigures before, JobFigures after, Map<Integer, List<Flow>> sources) {
    this.before = before;
    this.after = after;
    this.sources = sources;
  }

  /** Null until every source subtask has told of its input again. */
  static @Nullable Load between(JobFigures before, JobFigures after) {
    Map<Integer, List<Flow>> sources = new HashMap<>();
    for (NodeFigures node : after.nodes()) {
      for (int i = 0; node.role() == NodeFigures.Role.SOURCE && i < node.parallelism(); i++) {
        Flow flow =
            Flow.between(
                before.nodes().get(node.index()).subtasks().get(i).backlog(),
                node.subtasks().get(i).backlog());
        if (flow == null) {
          return null;
        }
        sources.computeIfAbsent(node.index(), absent -> new ArrayList<>()).add(flow);
      }
    }
    return new Load(before, after, sources);
  }

  Flow input() {
    return sources.values().stream().flatMap(List::stream).reduce(Flow.NONE, Flow::plus);
  }

  /** The share of the time for which the busiest thread has worked. */
  double busiest() {
    return after.nodes().stream()
        .filter(Load::isHead)
        .flatMapToDouble(head -> DoubleStream.of(busy(head)))
        .max()
        .orElse(0);
  }

  /** The work of keeping up, and of working the backlog off in so many seconds. */
  List<Stage> stages(double catchUpSeconds) {
    return List.copyOf(stages(catchUpSeconds, Map.of()).values());
  }

  /** The same, less the input that could not pass some stage at any parallelism. */
  List<Stage> reachableStages(double catchUpSeconds) {
    Map<Integer, Stage> stages = stages(catchUpSeconds, Map.of());
    Map<Integer, Double> excess = new HashMap<>();
    for (int index = after.nodes().size() - 1; index >= 0; index--) {
      Stage stage = stages.get(index);
      double own = stage == null ? 1 : Math.max(1, stage.busiestAt(stage.most()));
      double worst = excess.merge(index, own, Math::max);
      after
          .nodes()
          .get(index)
          .inputs()
          .forEach(input -> excess.merge(input.node(), worst, Math::max));
    }
    return List.copyOf(stages(catchUpSeconds, excess).values());
  }

  /** By the index of each chain's first node. */
  private Map<Integer, Stage> stages(double catchUpSeconds, Map<Integer, Double> excess) {
    double[] factors = new double[after.nodes().size()];
    Map<Integer, Stage> stages = new LinkedHashMap<>();
    for (NodeFigures node : after.nodes()) {
      List<Flow> flows = sources.getOrDefault(node.index(), List.of());
      double cut = excess.getOrDefault(node.index(), 1.0);
      factors[node.index()] =
          flows.isEmpty()
              ? inherited(node, factors)
              : flows.stream().reduce(Flow.NONE, Flow::plus).factor(catchUpSeconds) / cut;
      if (isHead(node)) {
        int[] parts = partitions(node);
        boolean partitioned = IntStream.of(parts).sum() > 0;
        double[] work = busy(node);
        for (int i = 0; i < work.length; i++) {
          work[i] *=
              partitioned ? flows.get(i).factor(catchUpSeconds) / cut : factors[node.index()];
        }
        if (!partitioned) {
          Arrays.fill(parts, 1);
        }
        stages.put(node.index(), Stage.of(heaviest(node), work, parts, partitioned));
      }
    }
    return stages;
  }

  /** A node's work grows with each input's, by that input's share of its records. */
  private double inherited(NodeFigures node, double[] factors) {
    double records = 0;
    double wanted = 0;
    for (NodeFigures.Input input : node.inputs()) {
      // One more, so that inputs which have emitted nothing yet count alike.
      double share = 1 + total(after.nodes().get(input.node()), SubtaskFigures::recordsOut);
      records += share;
      wanted += share * factors[input.node()];
    }
    return wanted / records;
  }

  private static int[] partitions(NodeFigures node) {
    return node.subtasks().stream()
        .mapToInt(it -> node.partitioned() ? Objects.requireNonNull(it.backlog()).splits() : 0)
        .toArray();
  }

  private double[] busy(NodeFigures head) {
    double[] busy = new double[head.parallelism()];
    double millis = (double) (after.time() - before.time());
    for (NodeFigures node : chain(head)) {
      for (int i = 0; i < busy.length; i++) {
        busy[i] += growth(node, i, SubtaskFigures::busyMillis) / millis;
      }
    }
    return busy;
  }

  private NodeFigures heaviest(NodeFigures head) {
    return chain(head).stream()
        .max(Comparator.comparingDouble(node -> total(node, SubtaskFigures::busyMillis)))
        .orElse(head);
  }

  private List<NodeFigures> chain(NodeFigures head) {
    return after.nodes().stream().filter(node -> node.chain() == head.index()).toList();
  }

  private double total(NodeFigures node, ToLongFunction<SubtaskFigures> counter) {
    return IntStream.range(0, node.parallelism()).mapToDouble(i -> growth(node, i, counter)).sum();
  }

  private double growth(NodeFigures node, int subtask, ToLongFunction<SubtaskFigures> counter) {
    SubtaskFigures earlier = before.nodes().get(node.index()).subtasks().get(subtask);
    return (double)
        (counter.applyAsLong(node.subtasks().get(subtask)) - counter.applyAsLong(earlier));
  }

  private static boolean isHead(NodeFigures node) {
    return node.chain() == node.index();
  }
}
