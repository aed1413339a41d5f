package dev.millrace.operator.autoscale;

import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.NodeFigures;
import dev.millrace.runtime.metrics.NodeFigures.Role;
import dev.millrace.runtime.metrics.SnapshotFigures;
import dev.millrace.runtime.metrics.SubtaskFigures;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A job as a fluid: a source, then a keyed function chained to a sink. Costs are in seconds. */
final class Plant {
  int partitions = 48;
  double sourceCost = 1e-5;
  double functionCost = 1e-3;
  double sinkCost = 1e-5;

  /** The share of the records that have one and the same key. */
  double hotShare;

  /** Records a second that the sink takes from all subtasks together. */
  double sinkCapacity = Double.POSITIVE_INFINITY;

  /** Records a second that the source may read, however many wait. */
  double readLimit = Double.POSITIVE_INFINITY;

  int functionParallelism = 720;
  boolean showsBacklog = true;
  double backlog;

  private final Random random;
  private int parallelism;
  private long claim;
  private long since;
  private double read;
  private double[][] busy;

  Plant(Random random) {
    this.random = random;
  }

  void start(int subtasks, long now) {
    parallelism = subtasks;
    claim++;
    since = now;
    read = 0;
    int keyed = Math.min(subtasks, functionParallelism);
    busy = new double[][] {new double[subtasks], new double[keyed], new double[keyed]};
  }

  /** One second of work. */
  void work() {
    int keyed = busy[1].length;
    double cost = functionCost * (1 + 0.1 * random.nextGaussian());
    double records = Math.min(backlog, Math.min(sinkCapacity, readLimit));
    records = Math.min(records, 1 / (sourceCost * sourceShare(0)));
    records = Math.min(records, 1 / ((cost + sinkCost) * keyedShare(0)));
    backlog -= records;
    read += records;
    for (int i = 0; i < parallelism; i++) {
      busy[0][i] += records * sourceShare(i) * sourceCost;
    }
    for (int i = 0; i < keyed; i++) {
      double function = records * keyedShare(i) * cost;
      busy[1][i] += function;
      // Writers spend all their spare time waiting for a sink that is full.
      busy[2][i] += records == sinkCapacity ? 1 - function : records * keyedShare(i) * sinkCost;
    }
  }

  JobFigures figures(long now) {
    return new JobFigures(
        now,
        claim,
        since,
        parallelism,
        720,
        List.of(
            node(0, "Source", Role.SOURCE, now),
            node(1, "Function", Role.OPERATOR, now),
            node(2, "Sink", Role.SINK, now)),
        SnapshotFigures.NONE);
  }

  private NodeFigures node(int index, String kind, Role role, long now) {
    int subtasks = busy[index].length;
    return new NodeFigures(
        index,
        kind + " 'a literal'",
        kind,
        role,
        Math.min(index, 1),
        index == 0 ? 720 : functionParallelism,
        false,
        index == 0 && showsBacklog,
        index == 0 ? List.of() : List.of(new NodeFigures.Input(index - 1, Edge.Routing.KEYED)),
        Collections.nCopies(subtasks, new NodeFigures.Place(0, 0, 0)),
        IntStream.range(0, subtasks).mapToObj(i -> subtask(index, i, now)).toList());
  }

  private SubtaskFigures subtask(int node, int i, long now) {
    long records = Math.round(read * (node == 0 ? sourceShare(i) : keyedShare(i)));
    Long waiting = showsBacklog ? Math.round(backlog * sourceShare(i)) : null;
    return new SubtaskFigures(
        node,
        i,
        records,
        records,
        Math.round(1000 * busy[node][i]),
        0,
        0,
        0,
        0,
        0,
        null,
        List.of(),
        node == 0 ? new SubtaskFigures.Backlog(waiting, null, records, splits(i), now) : null);
  }

  private int splits(int subtask) {
    return (partitions - subtask + parallelism - 1) / parallelism;
  }

  private double sourceShare(int subtask) {
    return (double) splits(subtask) / partitions;
  }

  private double keyedShare(int subtask) {
    return (subtask == 0 ? hotShare : 0) + (1 - hotShare) / busy[1].length;
  }
}
