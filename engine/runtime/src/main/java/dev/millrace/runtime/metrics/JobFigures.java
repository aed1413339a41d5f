package dev.millrace.runtime.metrics;

import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.graph.Topology;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A whole running job at one moment: its graph, and counters that have grown since its claim began.
 * Rates come from two of these with the same claim.
 *
 * @param time in epoch milliseconds
 * @param runningSince when records began to flow under this claim
 * @param nodes each after those that feed it
 */
public record JobFigures(
    long time,
    long claim,
    long runningSince,
    int parallelism,
    int maxParallelism,
    List<NodeFigures> nodes,
    SnapshotFigures snapshots) {

  public static JobFigures of(
      Topology topology,
      int maxParallelism,
      Assignment assignment,
      long claim,
      long runningSince,
      List<SubtaskFigures> subtasks,
      SnapshotFigures snapshots) {
    return new JobFigures(
        System.currentTimeMillis(),
        claim,
        runningSince,
        assignment.parallelism(),
        maxParallelism,
        IntStream.range(0, topology.size())
            .mapToObj(node -> NodeFigures.of(topology, maxParallelism, node, subtasks))
            .toList(),
        snapshots);
  }

  /** Whether every worker has answered. */
  public boolean coversAllSubtasks() {
    return nodes.stream().allMatch(node -> node.subtasks().size() == node.parallelism());
  }
}
