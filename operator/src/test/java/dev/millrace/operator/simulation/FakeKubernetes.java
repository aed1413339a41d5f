package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Group;
import dev.millrace.operator.handover.Location;
import dev.millrace.operator.handover.Worker;
import dev.millrace.operator.handover.Worker.Trouble;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** StatefulSets and their pods, with limited room, and the operator's stale cache of them. */
final class FakeKubernetes {
  record StatefulSet(String resource, Location location, int replicas) {}

  private record Leaving(String revision, long until) {}

  final TreeMap<String, StatefulSet> sets = new TreeMap<>();

  /** How many pods fit. */
  int room = Integer.MAX_VALUE;

  private final Simulation world;
  private final TreeMap<String, FakeWorker> pods = new TreeMap<>();
  private final List<Leaving> leaving = new ArrayList<>();

  /** Processes whose pods are gone, as on a node that is cut off. */
  private final List<FakeWorker> lingering = new ArrayList<>();

  private Map<String, StatefulSet> cache = Map.of();

  FakeKubernetes(Simulation world) {
    this.world = world;
  }

  void step() {
    for (FakeWorker process : List.copyOf(pods.values())) {
      StatefulSet set = sets.get(process.revision);
      if (set == null || process.index >= set.replicas() || world.fault(0.01)) {
        kill(process.pod());
      } else if (world.fault(0.004)) {
        process.freeze(world.now() + 1000L * world.random.nextInt(40));
      }
    }
    leaving.removeIf(pod -> pod.until() <= world.now());
    lingering.removeIf(process -> !world.faulty || world.random.nextInt(40) == 0);
    sets.forEach(
        (revision, set) -> {
          for (int index = 0; index < set.replicas(); index++) {
            if (!pods.containsKey(revision + "/" + index) && !isFull() && !world.fault(0.4)) {
              pods.put(revision + "/" + index, new FakeWorker(world, set, revision, index));
            }
          }
        });
  }

  void kill(String pod) {
    FakeWorker process = pods.remove(pod);
    leaving.add(new Leaving(process.revision, world.now() + (world.fault(0.3) ? 4000 : 1000)));
    if (world.fault(0.5)) {
      process.freeze(world.now() + 1000L * world.random.nextInt(40));
      lingering.add(process);
    }
  }

  void killAll() {
    pods.clear();
    lingering.clear();
  }

  List<FakeWorker> processes() {
    List<FakeWorker> all = new ArrayList<>(pods.values());
    all.addAll(lingering);
    return all;
  }

  FakeWorker pod(String name) {
    return pods.get(name);
  }

  boolean hasWorkers(String revision, int parallelism) {
    return IntStream.range(1, (parallelism + Manifest.SLOTS - 1) / Manifest.SLOTS)
        .allMatch(index -> pods.containsKey(revision + "/" + index));
  }

  /** The StatefulSets that ask for pods. */
  Map<String, Integer> replicas() {
    Map<String, Integer> replicas = new TreeMap<>();
    sets.forEach((revision, set) -> replicas.put(revision, set.replicas()));
    replicas.values().removeIf(count -> count == 0);
    return replicas;
  }

  List<Group> observe(String resource) {
    if (!world.fault(0.2)) {
      cache = new TreeMap<>(sets);
    }
    List<Group> groups = new ArrayList<>();
    cache.forEach(
        (revision, set) -> {
          if (set.resource().equals(resource)) {
            groups.add(observe(revision, set));
          }
        });
    return groups;
  }

  private Group observe(String revision, StatefulSet set) {
    List<Worker> workers = new ArrayList<>();
    for (FakeWorker process : List.copyOf(pods.values())) {
      if (process.revision.equals(revision)) {
        workers.add(process.observe());
      }
    }
    for (int index = 0; index < set.replicas() && isFull(); index++) {
      if (!pods.containsKey(revision + "/" + index)) {
        workers.add(
            new Worker(
                revision + "/" + index, index, null, "Insufficient memory.", Trouble.NO_ROOM));
      }
    }
    int going = (int) leaving.stream().filter(pod -> pod.revision().equals(revision)).count();
    return new Group(revision, set.location(), Manifest.SLOTS, set.replicas(), workers, going);
  }

  private boolean isFull() {
    return pods.size() + leaving.size() >= room;
  }
}
