package dev.millrace.operator.handover;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The StatefulSet of one revision, with those of its pods that exist and are not terminating. */
public record Group(
    String revision, Location location, int slotsPerPod, int replicas, List<Worker> workers) {

  /** The revision of the pod that releases storage when no worker can. It is never assigned. */
  public static final String CHORE = "release";

  static int podsFor(int parallelism, int slotsPerPod) {
    return (parallelism + slotsPerPod - 1) / slotsPerPod;
  }

  @Nullable Worker worker(int index) {
    return workers.stream().filter(worker -> worker.index() == index).findAny().orElse(null);
  }
}
