package dev.millrace.operator.handover;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The StatefulSet of one revision.
 *
 * @param workers its pods that are not terminating, and those that Kubernetes refuses to create
 * @param leaving how many pods are terminating, and still take up room
 */
public record Group(
    String revision,
    Location location,
    int slotsPerPod,
    int replicas,
    List<Worker> workers,
    int leaving) {

  static int podsFor(int parallelism, int slotsPerPod) {
    return (parallelism + slotsPerPod - 1) / slotsPerPod;
  }

  @Nullable Worker worker(int index) {
    return workers.stream().filter(worker -> worker.index() == index).findAny().orElse(null);
  }

  boolean isGone() {
    return replicas == 0 && workers.isEmpty() && leaving == 0;
  }
}
